import { existsSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { asRefusal, type Position, type Problem, UserError } from "../../../support/errors";
import { resolvesWithin } from "../../../support/files";
import { lineWithCredential } from "../checks/credentials";
import { LIMITS } from "../limits";
import type { Mirror } from "../model";
import { readText } from "../read";
import { quote } from "../../../support/secrets/names";
import { folderOf, isInBlueprint, nearest, type Path, type Tree } from "../yaml/tree";
import { splitWords } from "../schema/shell-words";

const SAFE_PATH = /^[\w.+@-]+(\/[\w.+@-]+)*$/;

const INTERPRETER = /(^|\/)((ba)?sh|python3?|perl|ruby|node)$/;

type Job = Omit<Mirror, "name" | "shipped">;

interface NamedFile {
  readonly written: string;
  readonly key: Path;
  /** Whether the worker runs it, with no interpreter before it. */
  readonly isProgram?: boolean;
}

/** Reads the scripts and exclude files that a job takes from the folder of the file that names them. */
export function readShipped(job: Job, tree: Tree, problems: Problem[]): Mirror["shipped"] {
  const shipped: Record<string, string> = {};
  for (const { written, key, isProgram } of namedFiles(job)) {
    const { at } = nearest(tree, key);
    readNamed(written, at, problems, (path) => {
      const text = readInside(at, path);
      if (Object.hasOwn(shipped, path) && shipped[path] !== text)
        refuse("The job also takes a file of this name from another folder.", "Rename one of them.");
      const line = lineWithCredential(path, text);
      if (line !== undefined)
        refuse(
          `Line ${line} looks like it holds a secret, which would be copied to the Terraform state and to reports.`,
          "Store it in AWS, name it as in env: { TOKEN: { ssm: /mirror/token } }, and read that variable.",
        );
      if (isProgram && !text.startsWith("#!"))
        refuse(
          "The script doesn't start with #!, so the worker can't run it.",
          "Make #!/bin/sh, or its interpreter's path, the first line.",
        );
      shipped[path] = text;
    });
  }
  return shipped;
}

/** Calls `read` with a path from the site file, normalized. A refusal is added to `problems`, placed `at` the path. */
export function readNamed<T>(
  written: string,
  at: Position,
  problems: Problem[],
  read: (path: string) => T,
): T | undefined {
  try {
    return read(posix.normalize(written.replaceAll("\\", "/")));
  } catch (error) {
    for (const { message, fix } of asRefusal(error).problems)
      problems.push({ message: `${quote(written)}: ${message}`, fix, at });
    return undefined;
  }
}

/** Reports scripts of the site's folder that a command names without `./`, and that are therefore not shipped. */
export function checkUnshipped(job: Job, tree: Tree): Problem[] {
  return commandsOf(job).flatMap(({ words, key }) => {
    const { at } = nearest(tree, key);
    // An image may have a script of the same name, and a command may change to the shipped files' folder.
    const hasImage = key[0] === "command" && job.image !== undefined;
    if (words.some((word) => /MIRRORFORM_FILES|\/etc\/mirrorform/.test(word))) return [];
    const [program = "", argument = ""] = words;
    const script = INTERPRETER.test(program) ? argument : program;
    const paths = [
      ...(!hasImage && /^\w.*[./]/.test(script) ? [script] : []),
      ...words.flatMap((word) => word.match(/(?<=[\s=])\.\/[\w./-]+|^\.\/[\w./-]+(?=\s)/g) ?? []),
    ];
    return paths
      .filter(
        (path) =>
          SAFE_PATH.test(path) &&
          existsSync(join(folderOf(at), path)) &&
          statSync(join(folderOf(at), path)).isFile(),
      )
      .map((path) => ({
        message: `${quote(path)} is a file of the site's folder, but the worker would look for it in the mirror.`,
        fix: `Write ./${posix.normalize(path)} as a word of its own. After sh -c '"$0" ...', that word is $0.`,
        at,
      }));
  });
}

/** Whether the word is the script of `sh -c`, and so not one path. */
function isScript(word: string, before = ""): boolean {
  return /^-[a-z]*c$/.test(before) && /\s/.test(word);
}

function commandsOf({ command, onSuccess, onFailure }: Job): { words: string[]; key: Path }[] {
  return [
    { text: command ?? "", key: ["command"] },
    ...onSuccess.map((text, index) => ({ text, key: ["onSuccess", index] })),
    ...onFailure.map((text, index) => ({ text, key: ["onFailure", index] })),
  ].map(({ text, key }) => ({ words: splitWords(text) ?? [], key }));
}

function namedFiles(job: Job): NamedFile[] {
  const { files, excludeFile } = job;
  return [
    ...commandsOf(job).flatMap(({ words, key }) =>
      words
        .map((written, index) => ({ written, key, isProgram: index === 0 }))
        .filter(({ written }, index) => /^\.\/.*[^/]$/.test(written) && !isScript(written, words[index - 1])),
    ),
    ...files.map((written, index) => ({ written, key: ["files", index] })),
    ...(excludeFile && !excludeFile.startsWith("/") ? [{ written: excludeFile, key: ["excludeFile"] }] : []),
  ];
}

function refuse(message: string, fix: string): never {
  throw new UserError("invalid-site", { message, fix });
}

/** The path of a file or folder that lies in the folder of the file that names it, links resolved. */
export function pathInside(at: Position, path: string, kind: "file" | "folder"): string {
  const owner = isInBlueprint(at) ? "blueprint" : "site";
  const outside = (): never => refuse(`This is outside the ${owner}'s folder.`, `Copy the ${kind} into it.`);
  if (/^(\/|\.\.(\/|$))/.test(path)) outside();
  if (kind === "file" && !SAFE_PATH.test(path))
    refuse("This is not a plain file name.", "Use only letters, digits and . _ + @ -.");

  const folder = folderOf(at);
  const found = join(folder, path);
  const stats = existsSync(found) ? statSync(found) : undefined;
  if (!(kind === "file" ? stats?.isFile() : stats?.isDirectory()))
    refuse(`The ${owner}'s folder has no such ${kind}.`, `Give its path from the ${owner} file.`);
  if (!resolvesWithin(folder, found)) outside();
  return found;
}

/** `pathInside` for a file that is small enough to ship. */
export function fileInside(at: Position, path: string): string {
  const file = pathInside(at, path, "file");
  if (statSync(file).size > LIMITS.shippedBytes)
    refuse(
      `It is larger than the limit of ${LIMITS.shippedBytes} bytes.`,
      "Make it smaller. A large program belongs in a container image.",
    );
  return file;
}

export function readInside(at: Position, path: string): string {
  const text = readText(fileInside(at, path));
  return text.includes("\uFFFD")
    ? refuse("This is not UTF-8 text.", "Save it as UTF-8. A binary program belongs in a container image.")
    : text;
}
