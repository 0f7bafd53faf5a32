import { type JsonNode, parseJson } from "../../support/json";
import type { Variables } from "../terraform/variables";
import type { Expression } from "./module/syntax";
import { loadParser, readAssignments } from "./module/native";

/** The values in a `.tfvars` or `.tfvars.json` file, by name. */
export async function readVariableFile({
  path,
  base64,
}: Variables["files"][number]): Promise<ReadonlyMap<string, JsonNode | Expression>> {
  const source = { file: path, text: new TextDecoder().decode(Buffer.from(base64, "base64")) };
  return path.endsWith(".json")
    ? new Map(parseJson(source).entries)
    : readAssignments(await loadParser(), source);
}
