// Real signatures, with keys that last as long as the test file.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "../folders";
import { succeed } from "../run";
import { SUITE } from "./publish";

export const GNUPGHOME = folderWith();
const signing = { env: { ...process.env, GNUPGHOME } };
// The agent also ends by itself once its folder is gone.
afterAll(() => succeed(["gpgconf", "--kill", "gpg-agent"], signing));

export const gpg = (...args: string[]) =>
  succeed(["gpg", "--batch", "--yes", "--passphrase=", ...args], signing);

/** Gives the public key. The functions below sign as "publisher". */
export async function newKey(name: string, algorithm = "rsa2048") {
  await gpg("--quick-generate-key", name, algorithm, "sign");
  return gpg("--armor", "--export", name);
}

export const sign = (file: string, suffix: string, ...flags: string[]) =>
  gpg("--local-user=publisher", ...flags, "--output", file + suffix, "--detach-sign", file);

export async function signRelease(root: string) {
  const suite = join(root, "dists", SUITE);
  rmSync(join(suite, "InRelease"), { force: true });
  await gpg(
    "--local-user=publisher",
    "--output",
    join(suite, "InRelease"),
    "--clearsign",
    join(suite, "Release"),
  );
  await sign(join(suite, "Release"), ".gpg", "--armor");
}

export async function signRpm(root: string, path: string) {
  await succeed(
    ["rpmsign", "-D", "__gpg /usr/bin/gpg", "-D", "_gpg_name publisher", "--addsign", join(root, path)],
    signing,
  );
  await succeed(["createrepo_c", root]);
  await sign(join(root, "repodata/repomd.xml"), ".asc", "--armor");
}
