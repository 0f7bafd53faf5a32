// V8 takes longer to compile the command line than a short command takes to run, so its bytecode is kept
// between runs. Node 22 can do that itself, with module.enableCompileCache(), but Node 20 cannot.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { cachePath } from "../core/cache";
import { writeWhole } from "../core/files";
import { optimizeLater } from "./optimizer";

// Ten megabytes of CommonJS that every synthesis loads.
const CDKTF = /node_modules[\\/](?:cdktf|@cdktf[\\/]provider-aws)[\\/].*/;
// A third of cdktf's start-up, though it needs them only to zip an asset and to check Terraform's version.
const SELDOM_USED = ["archiver", "semver"];
const WORTH_KEEPING = 4096;

/** A script's bytecode is kept after its checksum and its reach, which take four bytes each. */
interface Compiled {
  readonly script: Script;
  readonly entry: string;
  readonly sourceSum: number;
  /** How many modules the run that saved it had loaded. Unset when nothing usable is kept. */
  readonly reach?: number;
}

const compiled = new Map<string, Compiled>();

/** Runs the command line's bundle. Only functions that ran have bytecode, so each command keeps its own. */
export function runCached(bundle: string, command: string): void {
  // First, since bytecode is valid only under the flags that it was made with.
  optimizeLater();
  const { cache, extensions } = createRequire(bundle);
  const standard = extensions[".js"];
  extensions[".js"] = (module, file): unknown => {
    const path = CDKTF.exec(file)?.[0];
    return path ? run(file, module, crc32(path).toString(16)) : standard(module, file);
  };
  process.on("exit", () => {
    const reach = Object.keys(cache).length;
    for (const [file, each] of compiled) {
      // The command's first run may have stopped early, at a mistake in the site file.
      if (each.reach === undefined || (file === bundle && each.reach < reach)) save(each, reach);
    }
  });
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
  const kept = ifPossible(() => readFileSync(entry));
  // V8 checks only the source's length, and would run the bytecode of another release, or a damaged one.
  const isSound = kept && kept.length > 8 && kept.readUInt32LE(0) === crc32(kept.subarray(4), sourceSum);
  const script = new Script(text, { filename, cachedData: isSound ? kept.subarray(8) : undefined });
  const reach = isSound && !script.cachedDataRejected ? kept.readUInt32LE(4) : undefined;
  compiled.set(filename, { script, entry, sourceSum, reach });
  return script;
}

function save({ script, entry, sourceSum }: Compiled, reach: number): void {
  const bytes = Buffer.concat([Buffer.alloc(8), script.createCachedData()]);
  bytes.writeUInt32LE(reach, 4);
  bytes.writeUInt32LE(crc32(bytes.subarray(4), sourceSum), 0);
  ifPossible(() => writeWhole(entry, bytes));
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
