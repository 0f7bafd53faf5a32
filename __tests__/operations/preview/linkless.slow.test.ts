import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { linklessMount } from "../../../src/operations/preview/linkless";
import { folderWith } from "../../helpers/folders";

const root = folderWith({ file: "text" });
symlinkSync("file", join(root, "link"));
const canMount = process.getuid() === 0 && spawnSync("unshare", ["--mount", "true"]).status === 0;

(canMount ? describe : describe.skip)("where a mount can be made", () => {
  test("a launched program reads files, but none through a link", () => {
    const { path, launcher } = linklessMount(root, folderWith(), process.env);
    const [program, ...args] = launcher;
    const read = (name) => spawnSync(program, [...args, "cat", join(path, name)], { encoding: "utf8" });
    expect(read("file").stdout).toBe("text");
    expect(read("link")).toMatchObject({ status: 1, stdout: "" });
  });

  test("one that has silently lost its flag is not used", () => {
    const real = execFileSync("sh", ["-c", "command -v mount"], { encoding: "utf8" }).trim();
    const bin = folderWith({ mount: `#!/bin/sh\nexec ${real} -o bind "$3" "$4"\n` });
    chmodSync(join(bin, "mount"), 0o755);
    expect(linklessMount(root, folderWith(), { PATH: bin + delimiter + process.env.PATH })).toBeUndefined();
  });
});
