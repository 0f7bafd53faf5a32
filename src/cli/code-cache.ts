// V8 takes longer to compile the command line than a short command takes to run, so its bytecode is kept
// between runs. Node 22 can do that itself, with module.enableCompileCache(), but Node 20 cannot.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { cachePath } from "../core/cache";
import { writeWhole } from "../core/files";

// Ten megabytes of CommonJS that every synthesis loads.
const CDKTF = /node_modules[\\/](?:cdktf|@cdktf[\\/]provider-aws)[\\/].*/;
// A third of cdktf's start-up, though it needs them only to zip an asset and to check Terraform's version.
const SELDOM_USED = ["archiver", "semver"];
const WORTH_KEEPING = 4096;

const unsaved = new Map<string, () => Buffer>();

/** Runs the command line's bundle. Only functions that ran have bytecode, so each command keeps its own. */
export function runCached(bundle: string, command: string): void {
  const { extensions } = createRequire(bundle);
  const standard = extensions[".js"];
  extensions[".js"] = (module, file): unknown => {
    const path = CDKTF.exec(file)?.[0];
    return path ? run(file, module, crc32(path).toString(16)) : standard(module, file);
  };
  process.on("exit", () => ifPossible(() => unsaved.forEach((bytes, entry) => writeWhole(entry, bytes()))));
  run(bundle, { exports: {} }, command);
}

function run(file: string, module: { exports: unknown }, name: string): void {
  const source = withoutSourceMap(readFileSync(file));
  const text = `(function (exports, require, module, __filename, __dirname) {${source.toString()}\n})`;
  const script =
    source.length < WORTH_KEEPING ? new Script(text, file) : compile(text, file, name, crc32(source));
  const body = script.runInThisContext() as (...scope: unknown[]) => void;
  body.call(module.exports, module.exports, requireFrom(file), module, file, dirname(file));
}

function requireFrom(file: string): NodeJS.Require {
  const load = createRequire(file);
  const onFirstUse = (id: string): unknown =>
    new Proxy(() => undefined, {
      apply: (_, __, args): unknown => Reflect.apply(load(id) as () => unknown, undefined, args),
      get: (_, key): unknown => Reflect.get(load(id) as object, key),
    });
  return Object.assign((id: string): unknown => (SELDOM_USED.includes(id) ? onFirstUse(id) : load(id)), load);
}

function compile(text: string, filename: string, name: string, sourceSum: number): Script {
  const entry = cachePath("code", process.version, name);
  // V8 checks only the source's length, and would run the bytecode of another release, or a damaged one.
  const seal = (code: Buffer): Buffer => Buffer.from(Uint32Array.of(crc32(code, sourceSum)).buffer);
  const kept = ifPossible(() => readFileSync(entry));
  const cachedData = kept?.subarray(0, 4).equals(seal(kept.subarray(4))) ? kept.subarray(4) : undefined;
  const script = new Script(text, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    unsaved.set(entry, () => {
      const code = script.createCachedData();
      return Buffer.concat([seal(code), code]);
    });
  }
  return script;
}

/** Two thirds of each of the provider's files is its last line, the source map. */
function withoutSourceMap(source: Buffer): Buffer {
  const lastLine = source.lastIndexOf(0x0a, -2) + 1;
  const isMap = source.toString("latin1", lastLine, lastLine + 21) === "//# sourceMappingURL=";
  return isMap ? source.subarray(0, lastLine) : source;
}

/** A cache that is missing or read-only costs time and nothing else. */
function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
