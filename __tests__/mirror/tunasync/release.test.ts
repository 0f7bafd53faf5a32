import { tunasyncRelease } from "../../../src/mirror/tunasync/release";

const arm = { architecture: "arm64" };

test.each([
  ["v0.9.3", "x86_64", "v0.9.3/tunasync-v0.9.3-linux-amd64-bin.tar.gz"],
  ["v0.10.0", "arm64", "v0.10.0/tunasync-v0.10.0-linux-arm64-bin.tar.gz"],
])("%s on %s comes from the asset that the project published", (version, architecture, asset) => {
  expect(tunasyncRelease({ version, sha256: {} }, { architecture }).url).toBe(
    `https://github.com/tuna/tunasync/releases/download/${asset}`,
  );
});

test("a site's own address has its placeholders filled", () => {
  const url = "https://example.org/{version}/{arch}/{version}.tgz?{other}";
  expect(tunasyncRelease({ sha256: {}, version: "v0.9.3", url }, arm).url).toBe(
    "https://example.org/v0.9.3/arm64/v0.9.3.tgz?{other}",
  );
});

test("the cache keeps versions, architectures and addresses apart", () => {
  const files = [
    tunasyncRelease({ sha256: {}, version: "v0.9.3" }, arm),
    tunasyncRelease({ sha256: {}, version: "v0.10.0" }, arm),
    tunasyncRelease({ sha256: {}, version: "v0.9.3" }, { architecture: "x86_64" }),
    tunasyncRelease({ sha256: {}, version: "v0.9.3", url: "https://example.org/own.tar.gz" }, arm),
  ].map(({ file }) => file);
  expect(new Set(files).size).toBe(4);
});

test("a host is held to the checksum of its own architecture, if that is pinned", () => {
  const tunasync = { version: "v0.9.3", sha256: { arm64: "a".repeat(64) } };
  expect(tunasyncRelease(tunasync, arm).sha256).toBe("a".repeat(64));
  expect(tunasyncRelease(tunasync, { architecture: "x86_64" }).sha256).toBe("");
});
