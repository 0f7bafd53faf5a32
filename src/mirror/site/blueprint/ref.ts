import { UserError } from "../../../support/errors";
import { hints } from "../../../support/hints";
import { quote } from "../../../support/secrets/names";
import { type Extension, gitAddress } from "./chain";

/** A site file's bytes with another ref in `extends`. All else stays: comments, line ends and the encoding. */
export function withRef(bytes: Buffer, text: string, { source, at }: Extension, ref: string): Buffer {
  if (!gitAddress(source))
    throw new UserError("invalid-argument", {
      message: "This blueprint is a path, which has no ref.",
      fix: `Leave out ${hints().option("ref")}.`,
      at,
    });
  if (!/^\w[\w.+/@-]*$/.test(ref))
    throw new UserError("invalid-argument", {
      message: `${quote(ref)} is not a ref.`,
      fix: "Give a tag, a branch or a commit.",
    });
  const updated = `${source.replace(/\?.*/s, "")}?ref=${ref.replaceAll("+", "%2B")}`;

  // A comment above may hold the same address.
  const lines = text.split("\n").slice(0, at.line);
  const skipped = [...lines.slice(0, -1), lines.at(-1)?.slice(0, (at.column ?? 1) - 1)]
    .join("\n")
    .split(source);
  for (const encoding of ["utf8", "utf16le"] as const) {
    const old = Buffer.from(source, encoding);
    const start = skipped.reduce((from) => bytes.indexOf(old, from + 1), -1);
    if (start < 0) continue;
    return Buffer.concat([
      bytes.subarray(0, start),
      Buffer.from(updated, encoding),
      bytes.subarray(start + old.length),
    ]);
  }
  throw new UserError("unsupported", {
    message: "The ref can't be replaced, since the address is written with escapes or over several lines.",
    fix: `Change its ref by hand, and leave out ${hints().option("ref")}.`,
    at,
  });
}
