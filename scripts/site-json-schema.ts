import * as z from "zod";
import { siteFile } from "../src/mirror/site/schema/site";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The site file's JSON Schema, for editors. It knows keys and shapes; `loadSite` also checks the values. */
export function siteJsonSchema(): JsonSchema {
  const schema = z.toJSONSchema(siteFile, {
    io: "input",
    target: "draft-7",
    reused: "inline",
    override: ({ jsonSchema }) => {
      // Any key may come from another layer, and a key with no value counts as left out.
      delete jsonSchema.required;
      if (jsonSchema.type)
        Object.assign(jsonSchema, { type: [...new Set([jsonSchema.type, "null"].flat())] });
    },
  });
  const { name, extends: base, mirrors, stages, otherStages, apps, ...settings } = schema.properties ?? {};
  const shared = { mirrors, ...settings };
  const references = Object.fromEntries(
    Object.keys(shared).map((key) => [key, { $ref: `#/properties/${key}` }]),
  );
  const stage = { type: ["object", "null"], properties: references, additionalProperties: false };
  return {
    ...schema,
    title: "mirrorform site file",
    type: "object",
    // A blueprint may lack any key, and so may a site that extends one.
    patternProperties: { "^x-": {} },
    properties: {
      name,
      extends: base,
      mirrors,
      stages: { ...(stages as JsonSchema), additionalProperties: stage },
      otherStages,
      apps,
      ...settings,
    },
  } as JsonSchema;
}
