import { existsSync } from "node:fs";
import type { ErrorCode } from "../error-codes";
import { asRefusal, UserError } from "../errors";
import { rewrite, writeAtomic } from "../files";
import { type JsonNode, readJson } from "../json";
import { isObject } from "../objects";

export const LOCK_FILE = "mirrorform.lock.json";
const FORMAT_VERSION = 1;
const RESTORE = "Restore the lock file from version control, or delete it to pin everything afresh.";

type Table = Readonly<Record<string, unknown>>;

/** Pins in named sections. Each kind of source owns one section and leaves the others as they are. */
export class LockFile {
  constructor(readonly file: string) {}

  /** A section's entries. `faultIn` names the first field of an entry that is missing or malformed. */
  section<Entry>(name: string, faultIn: (entry: Table) => string | undefined): Map<string, Entry> {
    const entries = Object.entries(this.readSection(this.read(), name));
    for (const [key, entry] of entries) {
      if (!isObject(entry)) throw this.error([name, key], `The entry "${key}" must be an object.`);
      const field = faultIn(entry);
      if (field) throw this.error([name, key, field], `The entry "${key}" has no valid "${field}".`);
    }
    return new Map(entries as [string, Entry][]);
  }

  /** Sets one entry, or removes it. The file is read anew, since a download may have taken a while. */
  set(name: string, key: string, entry: object | undefined): void {
    const document = this.read();
    const updated = { ...document, [name]: { ...this.readSection(document, name), [key]: entry } };
    if (format(updated) === format(document)) return;
    (existsSync(this.file) ? rewrite : writeAtomic)(this.file, format(updated));
  }

  /** An error that points at a value, or at the nearest thing around it that exists. */
  error(
    path: readonly string[],
    message: string,
    fix = RESTORE,
    code: ErrorCode = "invalid-file",
  ): UserError {
    let nearest = this.parse();
    for (const key of path) {
      if (!nearest?.get(key)) break;
      nearest = nearest.get(key);
    }
    return new UserError(code, { message, fix, at: { file: this.file, line: nearest?.at.line } });
  }

  /** Nothing when there is no file yet. */
  private parse(): JsonNode | undefined {
    try {
      return existsSync(this.file) ? readJson(this.file) : undefined;
    } catch (error) {
      const { code, problems } = asRefusal(error);
      throw new UserError(
        code,
        problems.map(({ message, at }) => ({
          message,
          fix: RESTORE,
          at: { file: this.file, line: at?.line },
        })),
      );
    }
  }

  private read(): Table {
    const root = this.parse();
    const document: unknown = root ? JSON.parse(root.raw) : { formatVersion: FORMAT_VERSION };
    if (isObject(document) && document.formatVersion === FORMAT_VERSION) return document;
    const version = isObject(document) ? document.formatVersion : undefined;
    if (typeof version === "number" && version > FORMAT_VERSION) {
      const message = `The lock file has format ${version}, and this mirrorform reads format ${FORMAT_VERSION}.`;
      throw this.error(["formatVersion"], message, "Upgrade mirrorform.", "newer-format");
    }
    throw this.error(["formatVersion"], 'The lock file has no valid "formatVersion".');
  }

  private readSection(document: Table, name: string): Table {
    const section = document[name] ?? {};
    if (!isObject(section)) throw this.error([name], `The section "${name}" must be an object.`);
    return section;
  }
}

function format(document: Table): string {
  const sorted = (_: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return `${JSON.stringify(document, sorted, 2)}\n`;
}
