import { asRefusal, type Position, type Problem, UserError } from "../support/errors";
import { didYouMean } from "../support/suggest";
import { stacksBeside } from "../toolkit/engine/states/former";
import { declaredBy, type Target } from "../toolkit/engine/target";
import { parseVariableFile } from "../toolkit/hcl/variable-file";
import type { Variables } from "../toolkit/terraform/variables";

/**
 * Returns a warning for each value in a variable file that no stack of the app declares. Throws if one looks like a
 * misspelling of a variable that gets no value, since that variable's default would be applied in its place.
 */
export function checkVariableFiles({ stacks: [stack] }: Target, { files, values }: Variables): Problem[] {
  if (!stack || files.length === 0) return [];
  const given = new Map(files.flatMap(positionsIn));
  const declared = stacksBeside(stack).flatMap(declaredBy);
  const unset = declared.filter(
    (name) => !(given.has(name) || name in values || `TF_VAR_${name}` in process.env),
  );

  const problems = [...given]
    .filter(([name]) => !declared.includes(name))
    .map(([name, at]) => ({
      at,
      message: `No stack declares the variable ${JSON.stringify(name)}.`,
      fix: didYouMean(name, unset),
    }));
  const misspelt = problems.filter(({ fix }) => fix !== undefined);
  if (misspelt.length > 0) throw new UserError("invalid-variable", misspelt);
  return problems;
}

/** Returns where a file sets each variable. */
function positionsIn(file: Variables["files"][number]): [string, Position][] {
  try {
    return [...parseVariableFile(file)].map(([name, { at }]) => [name, at]);
  } catch (error) {
    asRefusal(error);
    return []; // Terraform is the judge of a file's syntax.
  }
}
