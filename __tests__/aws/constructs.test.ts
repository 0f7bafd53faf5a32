// One file for all constructs, since loading cdktf and the provider's classes takes longer than the tests do.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { App, DataResource } from "cdktf";
import { Construct } from "constructs";
import { metricsOf } from "../../src/aws/base/monitoring";
import { SecurityGroup } from "../../src/aws/compute/security-group";
import { StageStack } from "../../src/aws/base/stack";
import { synthesize } from "../../src/aws/base/synthesize";
import { HostGroup } from "../../src/aws/compute/host-group";
import { allowDownloads } from "../../src/aws/compute/outbound-ports";
import { LoadBalancer } from "../../src/aws/compute/load-balancer";
import { bucketOrigin } from "../../src/aws/edge/bucket-origin";
import { Cdn } from "../../src/aws/edge/cdn";
import { loadBalancerOrigin } from "../../src/aws/edge/load-balancer-origin";
import { addAlarms } from "../../src/aws/insight/alarms";
import { Dashboard } from "../../src/aws/insight/dashboard";
import { loadSite } from "../../src/mirror/site/load";
import { folderWith } from "../helpers/folders";
import { synthHandlers } from "../helpers/handlers";
import { siteFile } from "../helpers/stacks";

const [stage] = loadSite(siteFile()).stages;

/** The resources of a stack that holds only what `build` adds, in a site with these settings. */
function built(settings: object, build: (stack: StageStack) => unknown) {
  const stack = new StageStack(
    new App({ outdir: folderWith() }),
    loadSite(siteFile(settings)).stages[0],
    "test",
  );
  build(stack);
  const { resource } = stack.toTerraform();
  return { resources: (type: string) => resource[type] ?? {} };
}

const origin = (id: string, paths = {}, behaviour = {}) => ({
  id,
  ...paths,
  connect: () => ({ origin: { domainName: `${id}.example` }, behaviour }),
});

test("two constructs can't share a Terraform address", async () => {
  const attempt = synthesize((app) => {
    const stack = new StageStack(app, stage, "extra");
    new DataResource(stack, "a-b");
    new DataResource(new Construct(stack, "a"), "b");
  }, folderWith());
  await expect(attempt).rejects.toThrow(
    "dev-extra/a-b and dev-extra/a/b would both have the Terraform address terraform_data.a_b",
  );
});

test("user data over 16 KB, counted in bytes, fails the synth and nothing is written", async () => {
  const out = join(folderWith(), "out");
  const attempt = (userData: string) =>
    synthesize((app) => {
      new HostGroup(new StageStack(app, stage, "extra"), "host", {
        hosts: stage.servers,
        placement: {
          subnetIds: ["subnet-1"],
          publicAddress: false,
          securityGroupId: "sg-1",
          alertTopicArn: "topic",
        },
        replacement: "launch-first",
        grants: [],
        refs: {},
        render: () => ({ role: "server", userData, config: {}, readAtStart: [], code: {} }),
      });
    }, out);

  await expect(attempt("é".repeat(8193))).rejects.toThrow(
    "dev-extra/host takes up to 16386 bytes, and EC2 accepts 16384",
  );
  expect(existsSync(out)).toBe(false);
  await expect(attempt("é".repeat(8192))).resolves.toEqual(["dev-extra"]);
});

test("workers reach only the ports that their upstreams use", () => {
  const network = built({ mirrors: { odd: { upstream: "rsync://host.example:8730/odd/" } } }, (stack) => {
    const group = (id: string) => new SecurityGroup(stack, id, { existingId: id });
    allowDownloads(stack.stage, {
      server: group("server"),
      manager: group("manager"),
      worker: group("worker"),
    });
  });
  const open = Object.entries(network.resources("aws_vpc_security_group_egress_rule"))
    .filter(([name, rule]) => name.startsWith("worker") && rule.cidr_ipv4)
    .map(([, rule]) => rule.from_port);
  expect(open).toEqual([443, 8730]);
});

test("each origin answers its own paths in its own way, and the first answers the rest", () => {
  const allowedMethods = ["GET", "HEAD", "OPTIONS"];
  const origins = [
    origin("hosts"),
    origin("registry", { packages: ["/npm/*"] }, { allowedMethods }),
    origin("files", { pages: ["/help/*"], packages: ["/gems/*"] }),
  ];
  const { cdn } = built({}, (stack) => new Cdn(stack, "cdn", { origins })).resources(
    "aws_cloudfront_distribution",
  );
  expect(cdn.origin.map((each) => [each.origin_id, each.domain_name])).toEqual(
    origins.map(({ id }) => [id, `${id}.example`]),
  );
  expect(cdn.default_cache_behavior).toMatchObject({ target_origin_id: "hosts", compress: false });
  expect(cdn.ordered_cache_behavior).toMatchObject([
    { path_pattern: "/help/*", target_origin_id: "files", compress: true },
    {
      path_pattern: "/npm/*",
      target_origin_id: "registry",
      compress: false,
      allowed_methods: allowedMethods,
    },
    { path_pattern: "/gems/*", target_origin_id: "files", compress: false, allowed_methods: ["GET", "HEAD"] },
  ]);
});

describe("what a kind's clients expect of CloudFront", () => {
  const full = (kind) => ({ kind, upstream: "rsync://rsync.example.org/a/" });
  const inS3 = (kind, more = {}) => ({
    kind,
    upstream: "https://example.org/a/",
    store: "s3",
    command: "true",
    ...more,
  });

  function delivery(mirrors, settings = {}) {
    const stack = built({ mirrors, ...settings }, (scope) => {
      const balancer = new LoadBalancer(scope, "balancer", {
        vpcId: "vpc-1",
        subnetIds: ["subnet-1", "subnet-2"],
        securityGroupId: "sg-1",
        targetPort: 80,
        healthPath: "/",
      });
      const bucket = bucketOrigin("bucket", { domainName: "bucket.example", packages: ["/s3/*"] });
      new Cdn(scope, "cdn", { origins: [loadBalancerOrigin("nginx", balancer, undefined), bucket] });
    });
    return { ...stack, cdn: stack.resources("aws_cloudfront_distribution").cdn };
  }

  test("Accept reaches nginx, and is in the cache key, for PyPI's pages alone", () => {
    const { cdn, resources } = delivery({ a: full("pypi"), b: full("pypi") });
    const headersOf = ({ cache_policy_id }) =>
      resources("aws_cloudfront_cache_policy")[cache_policy_id.split(".")[1]]
        .parameters_in_cache_key_and_forwarded_to_origin.headers_config;
    expect(cdn.ordered_cache_behavior).toMatchObject([
      { path_pattern: "/s3/*" },
      { path_pattern: "/*/simple/*", target_origin_id: "nginx" },
    ]);
    expect([cdn.default_cache_behavior, ...cdn.ordered_cache_behavior].map(headersOf)).toEqual([
      { header_behavior: "none" },
      { header_behavior: "none" },
      { header_behavior: "whitelist", headers: { items: ["Accept"] } },
    ]);
    expect(delivery({ a: full("apt"), s3: inS3("pypi") }).cdn.ordered_cache_behavior).toHaveLength(1);
  });

  test("in China it is a forwarded header", () => {
    const domain = {
      name: "mirror.example.cn",
      zone: "example.cn",
      iamCertificateId: "ASCAEXAMPLEEXAMPLE123",
    };
    const stages = { dev: { account: "123456789012", region: "cn-north-1", domain } };
    const { cdn } = delivery({ a: full("pypi") }, { stages });
    expect(cdn.default_cache_behavior.forwarded_values.headers).toBeUndefined();
    expect(cdn.ordered_cache_behavior.at(-1).forwarded_values.headers).toEqual(["Accept"]);
  });
});

describe("the firewall", () => {
  const rulesOf = (firewall: object) => {
    const delivery = built({ firewall }, (stack) => new Cdn(stack, "cdn", { origins: [origin("files")] }));
    const acl = delivery.resources("aws_wafv2_web_acl").cdn_firewall;
    expect(acl).toMatchObject({ scope: "CLOUDFRONT", region: "us-east-1" });
    expect(delivery.resources("aws_cloudfront_distribution").cdn.web_acl_id).toBe(
      "${aws_wafv2_web_acl.cdn_firewall.arn}",
    );
    return { delivery, rules: Object.fromEntries(acl.rule.map((rule) => [rule.name, rule.statement])) };
  };

  test("has only its two rate limits by default", () => {
    const perAddress = (limit, evaluation_window_sec) => ({
      limit,
      evaluation_window_sec,
      aggregate_key_type: "IP",
    });
    expect(rulesOf({}).rules).toEqual({
      rate: { rate_based_statement: perAddress(10_000, 300) },
      images: { rate_based_statement: { ...perAddress(10, 600), scope_down_statement: expect.anything() } },
    });
    expect(rulesOf({ imageLimit: 200 }).rules.images.rate_based_statement.limit).toBe(200);
  });

  test("counts downloads of images, and no package, checksum, HEAD request or network boot", () => {
    const TRANSFORM = {
      NONE: String,
      URL_DECODE: decodeURIComponent,
      LOWERCASE: (text) => text.toLowerCase(),
    };
    const holds = ({ and_statement, or_statement, not_statement, byte_match_statement: match }, request) => {
      const inner = (and_statement ?? or_statement ?? not_statement)?.statement.map((each) =>
        holds(each, request),
      );
      if (inner) return and_statement ? inner.every(Boolean) : inner.some(Boolean) !== Boolean(not_statement);
      const [field] = Object.keys(match.field_to_match);
      const text = match.text_transformation.reduce(
        (given, { type }) => TRANSFORM[type](given),
        request[field],
      );
      return { EXACTLY: text === match.search_string, ENDS_WITH: text.endsWith(match.search_string) }[
        match.positional_constraint
      ];
    };
    const counted = rulesOf({}).rules.images.rate_based_statement.scope_down_statement;
    const images = ["GET /m/a.iso", "GET /m/A.ISO", "GET /m/a%2Eiso", "GET /m/a.img.xz", "GET /m/a.qcow2"];
    const others = ["HEAD /m/a.iso", "GET /m/a.iso.sha256", "GET /m/a.deb", "GET /m/os/images/install.img"];
    const isCounted = (line) => holds(counted, { method: line.split(" ")[0], uri_path: line.split(" ")[1] });
    expect([...images, ...others].filter(isCounted)).toEqual(images);
  });

  test("has no rule for images on a stage of registries alone", () => {
    const settings = { access: "public", mirrors: { npm: null }, firewall: { enabled: true } };
    const stack = built(settings, (scope) => new Cdn(scope, "cdn", { origins: [origin("files")] }));
    expect(stack.resources("aws_wafv2_web_acl").cdn_firewall.rule.map(({ name }) => name)).toEqual(["rate"]);
  });

  test("blocks addresses of both families, and user agents as plain text in any case", () => {
    const { delivery, rules } = rulesOf({
      blockAddresses: ["192.0.2.7", "2001:DB8::1/32"],
      blockAgents: ["Leech/${1}"],
    });
    expect(Object.values(delivery.resources("aws_wafv2_ip_set")).map(({ addresses }) => addresses)).toEqual([
      ["192.0.2.7/32"],
      ["2001:db8::/32"],
    ]);
    expect(rules.addresses.or_statement.statement).toHaveLength(2);
    expect(rules.agents.byte_match_statement).toMatchObject({
      search_string: "leech/$${1}",
      text_transformation: [{ type: "LOWERCASE" }],
    });
  });
});

describe("panels", () => {
  const panel = (name: string, region: string) => {
    const watch = metricsOf(region, "Test", {})(name, "Sum");
    const condition = { advice: name, watch, is: ["above", 0], period: 60, times: 1, silence: "ignore" };
    return {
      concern: "traffic",
      alarms: { [name]: condition },
      graphs: [{ title: "Calls", lines: { [name]: watch } }],
    };
  };
  const panels = [panel("near", "eu-west-1"), panel("far", "us-east-1"), panel("farther", "us-east-1")];
  const stages = { dev: { account: "123456789012", region: "eu-west-1" } };

  test("raise their alarms in the region of their metrics, through one topic there", () => {
    const { resources } = built({ stages }, (stack) => addAlarms(stack, panels, "topic"));
    const edge = { region: "us-east-1", alarm_actions: ["${module.edge_alerts_topic.arn}"] };
    const alarms = resources("aws_cloudwatch_metric_alarm");
    expect(alarms).toMatchObject({
      alarm_near: { alarm_actions: ["topic"] },
      alarm_far: edge,
      alarm_farther: edge,
    });
    expect(alarms.alarm_near.region).toBeUndefined();
  });

  test("share a graph by giving it the same title", () => {
    const { resources } = built(
      { stages },
      (stack) => new Dashboard(stack, "dashboard", { panels, alarmArns: [], mirrorLog: "log" }),
    );
    const { widgets } = JSON.parse(resources("aws_cloudwatch_dashboard").dashboard.dashboard_body);
    const graphs = widgets.filter(({ type }) => type === "metric");
    expect(graphs.map(({ properties }) => properties.metrics.map(([, name]) => name))).toEqual([
      ["near", "far", "farther"],
    ]);
  });
});

describe("the functions", () => {
  const alerts = { webhook: { ssm: "/mirror/webhook" } };

  test("two synths give the same archive, and its hash is what Terraform compares", async () => {
    const first = await synthHandlers({});
    jest.useFakeTimers({ now: new Date("2031-07-01"), advanceTimers: true });
    const second = await synthHandlers({}).finally(() => jest.useRealTimers());
    expect(second.zip("watcher").equals(first.zip("watcher"))).toBe(true);
    expect(second.text).toBe(first.text);
    expect(first.resources("aws_lambda_function").watcher.source_code_hash).toBe(
      '${filebase64sha256("${path.module}/assets/watcher.zip")}',
    );
  });

  test("an archive is the same for any site, account and region", async () => {
    const stages = { dev: { account: "222222222222", region: "eu-west-1" } };
    const portal = { title: "Costs ${nothing}", contact: "ops@example.org" };
    const one = await synthHandlers({ alerts });
    const other = await synthHandlers({ alerts, name: "other", stages, portal });
    for (const id of ["watcher", "webhook"]) expect(other.zip(id).equals(one.zip(id))).toBe(true);
    expect(other.deployed("watcher").variables).toMatchObject({
      SITE: "other",
      SITE_TITLE: "Costs $${nothing}",
      SITE_CONTACT: "ops@example.org",
      CONFIG_BUCKET: "other-dev-config-222222222222",
    });
  });

  test("the function is the same for one mirror and for 540", async () => {
    const names = Array.from({ length: 540 }, (_, index) => `mirror${index}`);
    const mirrors = Object.fromEntries(names.map((name) => [name, { upstream: "rsync://example.org/a/" }]));
    const [few, many] = [await synthHandlers({}), await synthHandlers({ mirrors, workers: { count: 8 } })];
    expect(many.text).toBe(few.text);
  });

  test("a stage without a webhook gets no function for it", async () => {
    const { folder, resources } = await synthHandlers({});
    expect(Object.keys(resources("aws_lambda_function"))).toEqual(["watcher"]);
    expect(readdirSync(join(folder, "assets"))).toEqual(["watcher.zip"]);
  });

  test("a webhook in another region reads the stage's one secret, and only its topic may call it", async () => {
    const { json, resources } = await synthHandlers({ alerts }, { region: "eu-west-1" });
    const partition = "arn:${data.aws_partition.current.partition}";
    expect(json.data.aws_iam_policy_document.webhook_role_document.statement).toEqual([
      {
        actions: ["ssm:GetParameter"],
        resources: [`${partition}:ssm:us-east-1:123456789012:parameter/mirror/webhook`],
      },
      expect.objectContaining({
        resources: [`${partition}:logs:eu-west-1:123456789012:log-group:/mirrorform/shop/dev/webhook:*`],
      }),
    ]);
    expect(resources("aws_lambda_function").webhook.region).toBe("eu-west-1");
    expect(resources("aws_lambda_permission").webhook_sns).toMatchObject({
      region: "eu-west-1",
      source_arn: resources("aws_sns_topic_subscription").webhook_subscription.topic_arn,
    });
  });
});
