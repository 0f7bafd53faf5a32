import { stripVTControlCharacters } from "node:util";
import { reviewMirror } from "../../../src/mirror/review";
import { renderReport, REPORT_FORMATS } from "../../../src/operations/reports";
import { reviewPlan } from "../../../src/toolkit/review/review";
import { change, HOSTILE, richPlan, stackPlan, stagePlan } from "../../helpers/plans";

const review = reviewPlan(richPlan(), reviewMirror(richPlan()));
const GITHUB_LIMIT = 65_536;

test.each(["text", "markdown"] as const)("the %s report leads with what matters", async (format) => {
  const titles = [
    "Data at risk",
    "Blocked",
    "Previews",
    "Replacements",
    "Wider access",
    "Findings",
    "Effect on the mirror",
    "Stacks",
  ];
  expect(
    (await renderReport(richPlan(), format)).match(new RegExp(`(?<=^|^### )(${titles.join("|")})`, "gm")),
  ).toEqual(titles);
});

test.each([
  "-/+ module.files.aws_efs_file_system.this must be replaced",
  "~ encrypted = false -> true # forces replacement",
  "+/- aws_elasticache_replication_group.database must be replaced",
  "~ auth_token = (sensitive value)",
  "moved from aws_security_group.sync",
  "aws_sns_topic.alerts will be imported",
  ". aws_s3_bucket.archive will no longer be managed",
  '~ file_system_id = "fs-0123" -> (known after apply)',
  "Its waiver expired on 2026-01-31",
])("the text says %s", async (text) => {
  expect(await renderReport(richPlan(), "text")).toContain(text);
});

test("users' text can't control a terminal, and colour changes no word", async () => {
  const plain = await renderReport(richPlan(), "text");
  const colored = await renderReport(richPlan(), "text", { color: true });
  expect(plain.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  expect(colored).not.toBe(plain);
  expect(stripVTControlCharacters(colored)).toBe(plain);
});

test("JSON is the review with a format version", async () => {
  expect(JSON.parse(await renderReport(richPlan(), "json"))).toEqual({ formatVersion: 1, ...review });
});

describe("Markdown", () => {
  const markdownOf = (plan, maxCharacters?: number) => renderReport(plan, "markdown", { maxCharacters });
  const outsideCode = (markdown) =>
    markdown
      .replace(/^(`{3,})\w+\n[^]*?\n {0,3}\1`*$/gm, "")
      .replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "")
      .replace(/<details><summary><code>[^<@]*<\/code>|<\/summary>|^<\/details>$/gm, "");

  test("users' text is never markup, a link or a mention", async () => {
    const plan = richPlan();
    const named = stackPlan(HOSTILE, [change("a.b", null, { text: `a\n${"`".repeat(300)}\n@octocat` })]);
    const markdown = await markdownOf({ ...plan, stage: HOSTILE, stacks: [...plan.stacks, named] });
    expect(markdown).toContain("@octocat");
    expect(outsideCode(markdown)).not.toMatch(/[<@`|]|#1|https:|\*\*bold/);
    expect(markdown).toMatch(/^ {2}s5\["[^"<]*<br>1 to add"\]:::changed$/m);
  });

  const replacing = (count, lines) => {
    const text = "a line of a long file\n".repeat(lines);
    const changes = Array.from({ length: count }, (_, index) =>
      change(`a.r${index}`, { text: "" }, { text }, { forcedBy: ["text"] }),
    );
    return markdownOf(stagePlan([stackPlan("app", changes)]));
  };

  test("a small report is whole, and draws the stacks", async () => {
    const markdown = await markdownOf(richPlan());
    expect(markdown).not.toMatch(/left out/i);
    expect(markdown).toContain("s1 --> s2");
  });

  test("detail goes first when the report is too long", async () => {
    const markdown = await replacing(40, 300);
    expect(markdown.length).toBeLessThan(GITHUB_LIMIT);
    expect(markdown.match(/must be replaced/g)).toHaveLength(40);
    expect(markdown).toMatch(/Left out to fit GitHub's limit: \d+ lines of detail/);
  });

  test("thousands of replacements fit, and the rest are counted", async () => {
    const markdown = await replacing(2000, 1);
    expect(markdown.length).toBeLessThan(GITHUB_LIMIT);
    expect(markdown).toContain("and 1800 more, left out to fit");
    expect(markdown).toContain("2000 changed resources");
  });

  test.each([1000, 2000, 4000])("a stage's share of %i characters keeps the verdict", async (share) => {
    const markdown = await markdownOf(richPlan(), share);
    expect(markdown.length).toBeLessThanOrEqual(share);
    expect(markdown).toContain(review.verdict.text);
  });

  test("huge messages fit", async () => {
    const huge = "` ".repeat(5000);
    const finding = {
      rule: huge,
      level: "error",
      stack: huge,
      address: huge,
      message: huge,
      fix: huge,
    } as const;
    const plan = { ...richPlan(), stage: huge, findings: Array.from({ length: 20 }, () => finding) };
    expect((await markdownOf(plan)).length).toBeLessThan(GITHUB_LIMIT);
  });
});

test.each(REPORT_FORMATS)("decoding user data lays no secret bare in the %s report", async (format) => {
  const userData = (password: string) => {
    const key = ["-----BEGIN RSA PRIVATE KEY-----", "MIIEowIBAAKCAQEA", "-----END RSA PRIVATE KEY-----"];
    const lines = [
      `export DB_PASSWORD=${password}`,
      ...key,
      `git clone https://me:${password}@example.org/a`,
    ];
    return { user_data: Buffer.from([...lines, `echo ${password.length}`].join("\n")).toString("base64") };
  };
  const changes = [change("aws_launch_template.a", userData("hunter22"), userData("swordfish"))];
  const report = await renderReport(stagePlan([stackPlan("app", changes)]), format);
  expect(report).not.toMatch(/hunter22|swordfish|MIIEow/);
  expect(report).toMatch(/DB_\(hidden 3, a password or token\)[^]*DB_\(hidden 5[^]*echo 9/);
});
