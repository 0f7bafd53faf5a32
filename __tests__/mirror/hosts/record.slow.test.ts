import { siteFile, synth } from "../../helpers/stacks";

test("the manager and the workers may create their record of tunasync, and never replace or delete it", async () => {
  const stacks = await synth(siteFile({ workers: { instanceType: "m7i.large" } }));
  const grants = Object.values(stacks).flatMap(({ json }) =>
    Object.entries(json.data?.aws_iam_policy_document ?? {}).flatMap(([role, { statement }]) =>
      statement
        .filter(({ resources }) => /-config[^/]*\/(checksums|\*)/.test(String(resources)))
        .map((grant) => ({ role, ...grant })),
    ),
  );
  const userData = JSON.stringify(stacks["dev-sync"].json.locals);
  const once = [{ test: "Null", variable: "s3:if-none-match", values: ["false"] }];
  const of = (host: string, arch: string) => {
    const [record] = new RegExp(`checksums/v1/tunasync-v[\\d.]+-${arch}-[\\w.]+`).exec(userData);
    const own = { role: expect.stringContaining(host), resources: [expect.stringMatching(`/${record}$`)] };
    return [
      { ...own, actions: ["s3:GetObject"] },
      { ...own, actions: ["s3:PutObject"], condition: once },
    ];
  };
  expect(grants).toEqual([...of("manager", "arm64"), ...of("worker_1", "amd64")]);
});
