import { UserError } from "../../support/errors";
import { type JsonNode, parseJson } from "../../support/json";
import type { Variables } from "../terraform/variables";
import { parseFile } from "./syntax/parse";
import type { Origin } from "./syntax/tree";

/** Returns the values in a `.tfvars` or `.tfvars.json` file, by name. */
export function parseVariableFile({
  path,
  base64,
}: Variables["files"][number]): Map<string, JsonNode | Origin> {
  // Line ends stay as they are, since they are part of a heredoc's value.
  const text = new TextDecoder().decode(Buffer.from(base64, "base64"));
  if (path.endsWith(".json")) return new Map(parseJson({ file: path, text }).entries);
  const { attributes, blocks } = parseFile(path, text, "invalid-variable");
  if (blocks[0]) {
    throw new UserError("invalid-variable", {
      message: "A variable file holds only values.",
      fix: "Write NAME = VALUE.",
      at: blocks[0].at,
    });
  }
  return new Map([...attributes].flatMap(([name, { origin }]) => (origin ? [[name, origin]] : [])));
}
