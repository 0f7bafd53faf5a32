// What a stack's own variables need before they are a module's.
import { UserError } from "../../../support/errors";
import { hints } from "../../../support/hints";
import { suggest } from "../../../support/suggest";
import { attributeOf } from "../export/items";
import { argumentItems, literal, mentionedBy, nameOf, without } from "./blocks";
import type { Part } from "./part";

/** Drops the variables that only a provider, a backend or nothing at all used. */
export function dropUnusedVariables(part: Part): void {
  const used = new Set(part.blocks().flatMap((each) => (each.type === "variable" ? [] : mentionedBy(each))));
  const variables = new Map(part.blocks("variable").map((each) => [`var.${nameOf(each)}`, each]));
  for (const address of used) {
    const variable = variables.get(address);
    if (variable) for (const other of mentionedBy(variable)) used.add(other);
  }
  part.remove([...variables].flatMap(([address, variable]) => (used.has(address) ? [] : variable)));
}

/** A module is made to be shared, so it holds no sensitive value. */
export function dropSecretDefaults(part: Part): void {
  for (const variable of part.blocks("variable")) {
    const [sensitive, given] = [attributeOf(variable, "sensitive"), attributeOf(variable, "default")];
    if (sensitive?.value.json !== true || !given || given.value.json === null || given.value.json === "")
      continue;
    variable.body = without(variable, "default").body;
    part.warnings.push(
      part.problemAt(
        given,
        "The variable is sensitive, so its default is left out, and a caller must give it.",
      ),
    );
  }
}

/** Sets descriptions, by the names that the stacks' variables have. */
export function describeVariables(
  parts: readonly Part[],
  descriptions: Readonly<Record<string, string>>,
): void {
  const all = parts.flatMap((part) =>
    part.blocks("variable").filter((each) => !part.wired.has(nameOf(each))),
  );
  for (const [name, text] of Object.entries(descriptions)) {
    const named = all.filter((each) => nameOf(each) === name);
    if (named.length === 0)
      throw new UserError("invalid-argument", {
        message: `${hints().option("describe")} names ${name}, and the module has no such variable.`,
        fix: all.length > 0 ? suggest(name, [...new Set(all.map(nameOf))]) : undefined,
      });
    for (const variable of named)
      variable.body = [
        ...argumentItems({ description: literal(text) }),
        ...without(variable, "description").body,
      ];
  }
}
