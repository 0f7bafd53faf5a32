// Probes against a stand-in for the CDN that refuses, floods, stalls or redirects.
import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { probe } from "../../../src/mirror/probe";
import {
  BODY,
  broken,
  DEB,
  flat,
  good,
  unknown,
  unserved,
  XZ,
  zstd,
} from "../../helpers/repositories/samples";

// A pause passes at once, and is only counted.
let mockWaited = 0;
jest.mock("node:timers/promises", () => ({
  setTimeout: async (milliseconds) => (mockWaited += milliseconds),
}));

const servers = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

async function standIn(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    answer(request, response);
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    probe: (kind, signal?) => probe({ name: "m", kind: [kind], releases: [] }, url, { signal }),
  };
}

const serve = (files) => (request, response) => {
  const file = files[request.url.slice("/m/".length)];
  if (typeof file === "function") file(response);
  else response.writeHead(file === undefined ? 404 : 200).end(file);
};
const repository = { ...flat("Packages", DEB), "a_1_all.deb": BODY };

function flood(headers) {
  const chunk = Buffer.alloc(1 << 16, "x");
  const answer = (response) => {
    const write = () => {
      do answer.sent += chunk.length;
      while (response.write(chunk));
    };
    response.writeHead(200, headers).on("drain", write);
    write();
  };
  answer.sent = 0;
  return answer;
}

test.each([403, 429, 503])("a %i from the edge is unknown, and the probe names itself", async (status) => {
  const edge = await standIn((_, response) => response.writeHead(status).end());
  expect(await edge.probe("apt")).toEqual(unserved(`answered with ${status}`));
  expect(edge.requests.map(({ headers }) => headers["user-agent"])).toEqual(["mirrorform-probe"]);
});

test("an endless index is given up", async () => {
  const Packages = flood({});
  const edge = await standIn(serve({ ...repository, Packages }));
  expect(await edge.probe("apt")).toEqual(unknown(/did not end/));
  expect(Packages.sent).toBeLessThan(64 << 20);
});

test("an oversized index is judged by its announced size", async () => {
  const Packages = flood({ "content-length": 2 ** 40 });
  const edge = await standIn(serve({ ...repository, Packages }));
  expect(await edge.probe("apt")).toEqual(broken(/has 1099511627776 bytes/));
  expect(Packages.sent).toBeLessThan(32 << 20);
});

test.each([
  ["gz", gzipSync(DEB)],
  ["xz", XZ.packages],
  ["zst", zstd(DEB)],
])("an index that ends in .%s is unpacked", async (suffix, index) => {
  const edge = await standIn(serve(flat(`Packages.${suffix}`, index)));
  expect(await edge.probe("apt")).toEqual(broken(/a_1_all.deb is missing/));
});

test("an empty index is told from one that is cut short or would take too much memory to unpack", async () => {
  const indexes = [
    flat("Packages.zst", zstd(DEB, 30)),
    flat("Packages.xz", XZ.packages.subarray(0, 20)),
    ...[gzipSync(""), XZ.empty, zstd("")].map((empty) => flat("Packages", empty)),
  ];
  const edges = await Promise.all(indexes.map((files) => standIn(serve(files))));
  expect(await Promise.all(edges.map((edge) => edge.probe("apt")))).toEqual([
    unknown(/could not be decompressed/),
    unknown(/could not be decompressed/),
    good,
    good,
    good,
  ]);
});

test("an answer that stalls ends with the caller's signal", async () => {
  const edge = await standIn((_, response) => response.write("<html>"));
  expect(await edge.probe("files", AbortSignal.timeout(200))).toEqual(unserved(/out of time/));
});

test("listings without end are walked only so far", async () => {
  const edge = await standIn((_, response) =>
    response.end('<h1>Index of /</h1><a href="a/">a/</a><a href="b/">b/</a>'),
  );
  expect(await edge.probe("yum")).toEqual(unknown(/Found no yum/));
  expect(edge.requests.length).toBeLessThanOrEqual(80);
});

test("redirects are followed within the site only", async () => {
  const other = await standIn(serve(repository));
  const to = (location) =>
    standIn(
      serve({
        ...repository,
        moved: DEB,
        Packages: (response) => response.writeHead(302, { location }).end(),
      }),
    );
  const edges = await Promise.all(["/m/moved", `${other.url}/m/Packages`, "/m/Packages"].map(to));
  expect(await Promise.all(edges.map((edge) => edge.probe("apt")))).toEqual([
    good,
    unknown(/another site/),
    unserved(/too often/),
  ]);
  expect(other.requests).toEqual([]);
});

test("a mismatch is forgiven if it is gone once the edge's copy has expired", async () => {
  const expiry = mockWaited + 3000;
  const Packages = (response) => {
    if (mockWaited < expiry) response.writeHead(200, { "cache-control": "max-age=60", age: 57 }).end("old");
    else response.end(DEB);
  };
  const edge = await standIn(serve({ ...repository, Packages }));
  expect(await edge.probe("apt")).toEqual(good);
  expect(edge.requests.filter(({ url }) => url === "/m/Packages")).toHaveLength(2);
});
