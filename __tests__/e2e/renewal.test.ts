import { createHash, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { CloudFront } from "@aws-sdk/client-cloudfront";
import { CloudWatch } from "@aws-sdk/client-cloudwatch";
import { IAM } from "@aws-sdk/client-iam";
import { Route53 } from "@aws-sdk/client-route-53";
import { packagePath } from "../../src/support/package";
import { startSandbox } from "../../src/sandbox/sandbox";
import { clients } from "../helpers/aws";
import { folderWith } from "../helpers/folders";
import { freePorts } from "../helpers/ports";
import { run, start, succeed, until } from "../helpers/run";

const DOMAIN = "mirror.example.cn";
const RECORD = `_acme-challenge.${DOMAIN}.`;
const PATH = "/cloudfront/shop/prod/";
const folder = folderWith();
const programs = [];
let sandbox, iam, cloudfront, route53, cloudwatch, pebble, ports, zoneId, distributionId, first;
let fault: "dns" | "update" | undefined;

const listen = (server) =>
  new Promise<number>((done) => server.listen(0, "127.0.0.1", () => done(server.address().port)));
const accepts = (port: number) =>
  new Promise((done) => {
    const socket = connect(port, "127.0.0.1", () => done(socket.destroy())).on("error", () => done(false));
  });

async function challengeValues() {
  const { ResourceRecordSets } = await route53.listResourceRecordSets({ HostedZoneId: zoneId });
  return ResourceRecordSets.filter(({ Name, Type }) => Name === RECORD && Type === "TXT").flatMap(
    ({ ResourceRecords }) => ResourceRecords.map(({ Value }) => JSON.parse(Value)),
  );
}

/** The emulator answers no DNS queries, so Pebble's name server is given what the zone holds. */
async function publishZone() {
  const tell = (path: string, body: object) =>
    fetch(`http://127.0.0.1:${ports.dnsControl}/${path}`, { method: "POST", body: JSON.stringify(body) });
  await tell("clear-txt", { host: RECORD });
  for (const value of await challengeValues()) await tell("set-txt", { host: RECORD, value });
}

/** The emulator gives all server certificates one id. These are as long, and differ as IAM's do. */
function withDistinctIds(xml: string) {
  const renumber = (entry: string) => {
    const name = /<ServerCertificateName>(.*?)</.exec(entry)?.[1] ?? "";
    const hash = createHash("sha256").update(name).digest("hex").toUpperCase();
    return entry.replace(/(?<=<ServerCertificateId>ASCA)\w+/, (old) => hash.slice(0, old.length));
  };
  return xml.split("<member>").map(renumber).join("<member>");
}

/** Stands between the handler and the emulator, to see changes to the zone and to make a step fail. */
const gateway = createServer((incoming, response) => {
  const { method, url } = incoming;
  const headers = { ...incoming.headers, host: new URL(sandbox.url).host };
  if (fault === "update" && method === "PUT") {
    response.writeHead(403).end("<ErrorResponse><Error><Code>AccessDenied</Code></Error></ErrorResponse>");
    return;
  }
  const relay = async (answer) => {
    const body = await buffer(answer);
    if (method === "POST" && url.includes("/rrset") && fault !== "dns") await publishZone();
    response.writeHead(answer.statusCode, answer.headers);
    response.end(body.includes("<ServerCertificateId>") ? withDistinctIds(body.toString()) : body);
  };
  incoming.pipe(request(sandbox.url + url, { method, headers }, (answer) => void relay(answer)));
});

async function selfSigned(name: string, subjectAltName: string) {
  const [key, certificate] = ["key", "pem"].map((ending) => join(folder, `${name}.${ending}`));
  const fixed = "openssl req -x509 -newkey rsa:2048 -nodes -days 90 -subj /CN=test".split(" ");
  await succeed([
    ...fixed,
    "-addext",
    `subjectAltName=${subjectAltName}`,
    "-keyout",
    key,
    "-out",
    certificate,
  ]);
  return { key, certificate };
}

async function upload(name: string, Path: string) {
  const { key, certificate } = await selfSigned(name, `DNS:${DOMAIN}`);
  const { ServerCertificateMetadata } = await iam.uploadServerCertificate({
    ServerCertificateName: name,
    Path,
    CertificateBody: readFileSync(certificate, "utf8"),
    PrivateKey: readFileSync(key, "utf8"),
  });
  return ServerCertificateMetadata.ServerCertificateId;
}

/** Runs the bundle as Lambda would, with its clock this many days ahead. */
async function renew(daysAhead: number) {
  const script = `
    const now = Date.now;
    Date.now = () => now() + ${daysAhead} * 86400000;
    require(process.argv[1]).handler().then((result) => console.log(JSON.stringify(result)));`;
  const { status, stdout, stderr } = await run(
    [process.execPath, "-e", script, packagePath("dist/handlers/renew/index.js")],
    {
      env: {
        AWS_ENDPOINT_URL: `http://127.0.0.1:${ports.gateway}`,
        AWS_REGION: "cn-northwest-1",
        AWS_ACCESS_KEY_ID: "test",
        AWS_SECRET_ACCESS_KEY: "test",
        AWS_EC2_METADATA_DISABLED: "true",
        NODE_EXTRA_CA_CERTS: join(folder, "pebble.pem"),
        DOMAIN,
        ACME_DIRECTORY: `https://127.0.0.1:${ports.acme}/dir`,
        ZONE_ID: zoneId,
        DISTRIBUTION_ID: distributionId,
        CERTIFICATE_PATH: PATH,
        METRIC_NAMESPACE: "Test",
      },
    },
  );
  expect(stdout + stderr).not.toContain("PRIVATE KEY");
  return status === 0 ? JSON.parse(stdout.trim().split("\n").at(-1)) : { failure: stderr.slice(-3000) };
}

const configuration = async () =>
  (await cloudfront.getDistributionConfig({ Id: distributionId })).DistributionConfig;
const inUse = async () => (await configuration()).ViewerCertificate.IAMCertificateId;
const certificates = async () => (await iam.listServerCertificates({})).ServerCertificateMetadataList;
const own = async () =>
  (await certificates()).filter(
    (each) => each.ServerCertificateName.startsWith("mirrorform-") && each.Path === PATH,
  );
const orders = () => pebble.seen.stdout.match(/Added order/g)?.length ?? 0;

beforeAll(async () => {
  sandbox = await startSandbox({ zones: ["example.cn"] });
  const [acme, dns, dnsControl] = await freePorts(3);
  ports = { acme, dnsControl, gateway: await listen(gateway) };
  const config = {
    ...clients(sandbox, "cn-northwest-1").config,
    endpoint: `http://127.0.0.1:${ports.gateway}`,
  };
  [iam, cloudfront, route53, cloudwatch] = [IAM, CloudFront, Route53, CloudWatch].map(
    (Client) => new Client(config),
  );

  const { key, certificate } = await selfSigned("pebble", "IP:127.0.0.1");
  // Pebble's certificates last five years, so they aren't due when the clock is moved past the first one's 90 days.
  const settings = JSON.stringify({
    pebble: { listenAddress: `127.0.0.1:${acme}`, certificate, privateKey: key },
  });
  const file = join(folderWith({ "pebble.json": settings }), "pebble.json");
  const env = { ...process.env, PEBBLE_VA_NOSLEEP: "1", PEBBLE_WFE_NONCEREJECT: "0" };
  pebble = start(["pebble", "-config", file, "-dnsserver", `127.0.0.1:${dns}`], { env });
  const addresses = [`-dns01=127.0.0.1:${dns}`, `-management=127.0.0.1:${dnsControl}`];
  programs.push(pebble, start(["pebble-challtestsrv", ...addresses, "-http01=", "-https01=", "-tlsalpn01="]));
  await until(async () => (await accepts(acme)) && accepts(dnsControl), "Pebble", 60);

  zoneId = (await route53.listHostedZones({})).HostedZones[0].Id.split("/").at(-1);
  first = await upload("first", PATH);
  await upload("mirrorform-other-stage", "/cloudfront/shop/dev/");
  const { Distribution } = await cloudfront.createDistribution({
    DistributionConfig: {
      CallerReference: "test",
      Comment: "the mirror",
      Enabled: true,
      Aliases: { Quantity: 1, Items: [DOMAIN] },
      Origins: {
        Quantity: 1,
        Items: [
          { Id: "bucket", DomainName: "bucket.example.cn", S3OriginConfig: { OriginAccessIdentity: "" } },
        ],
      },
      DefaultCacheBehavior: {
        TargetOriginId: "bucket",
        ViewerProtocolPolicy: "allow-all",
        MinTTL: 0,
        ForwardedValues: { QueryString: false, Cookies: { Forward: "none" } },
      },
      ViewerCertificate: {
        IAMCertificateId: first,
        SSLSupportMethod: "sni-only",
        MinimumProtocolVersion: "TLSv1.2_2021",
      },
    },
  });
  distributionId = Distribution.Id;
});

afterEach(() => (fault = undefined));

afterAll(async () => {
  for (const { child } of programs) child.kill();
  await Promise.allSettled(programs.map(({ done }) => done));
  gateway.close().closeAllConnections();
  await sandbox?.stop();
});

// The tests follow one distribution through time.
test("a certificate with time left is only reported", async () => {
  expect(await renew(0)).toEqual({ outcome: "valid", daysLeft: expect.closeTo(90, 1) });
  expect(orders()).toBe(0);
  const { Datapoints } = await cloudwatch.getMetricStatistics({
    Namespace: "Test",
    MetricName: "CertificateDaysLeft",
    Dimensions: [{ Name: "Domain", Value: DOMAIN }],
    StartTime: new Date(Date.now() - 600_000),
    EndTime: new Date(Date.now() + 600_000),
    Period: 1200,
    Statistics: ["Maximum"],
  });
  expect(Datapoints).toMatchObject([{ Maximum: expect.closeTo(90, 1) }]);
});

test("a challenge that the authority cannot see fails the run and leaves nothing behind", async () => {
  fault = "dns";
  expect(await renew(70)).toEqual({ failure: expect.stringContaining("TXT") });
  expect(orders()).toBe(1);
  expect(await challengeValues()).toEqual([]);
  expect(await own()).toEqual([]);
  expect(await inUse()).toBe(first);
});

test("a run that dies after the upload is finished by the next, without another order", async () => {
  const before = await configuration();
  fault = "update";
  expect(await renew(70)).toEqual({ failure: expect.stringContaining("AccessDenied") });
  expect(await inUse()).toBe(first);
  fault = undefined;
  expect(await renew(71)).toMatchObject({ outcome: "resumed" });
  expect(orders()).toBe(2);

  const [{ ServerCertificateId, ServerCertificateName }] = await own();
  const after = await configuration();
  expect(after.ViewerCertificate).toMatchObject({
    IAMCertificateId: ServerCertificateId,
    SSLSupportMethod: "sni-only",
    MinimumProtocolVersion: "TLSv1.2_2021",
  });
  expect({ ...after, ViewerCertificate: null }).toEqual({ ...before, ViewerCertificate: null });
  const { ServerCertificate } = await iam.getServerCertificate({ ServerCertificateName });
  const issued = new X509Certificate(ServerCertificate.CertificateBody);
  expect(issued.checkHost(DOMAIN)).toBe(DOMAIN);
  expect(issued.issuer).toContain("Pebble");
  expect(issued.publicKey.asymmetricKeyDetails.modulusLength).toBe(2048);
  expect(await challengeValues()).toEqual([]);
});

test("a later renewal replaces that certificate, and the next run deletes it and no other", async () => {
  const earlier = await inUse();
  const { daysLeft } = await renew(0);
  expect(await renew(daysLeft - 20)).toMatchObject({ outcome: "renewed" });
  expect(await inUse()).not.toBe(earlier);
  expect(await own()).toHaveLength(2);

  expect(await renew(0)).toMatchObject({ outcome: "valid" });
  expect(await own()).toMatchObject([{ ServerCertificateId: await inUse() }]);
  expect((await certificates()).map((each) => each.ServerCertificateName)).toEqual(
    expect.arrayContaining(["first", "mirrorform-other-stage"]),
  );
});
