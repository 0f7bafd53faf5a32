import { type Problem, UserError } from "../support/errors";
import { didYouMean } from "../support/suggest";
import { stacksBeside } from "../toolkit/engine/states/former";
import type { Target } from "../toolkit/engine/target";
import { declaredBy } from "../toolkit/engine/variables";
import type { Variables } from "../toolkit/terraform/variables";

/**
 * Returns a warning for each value in a variable file that no stack of the app declares. Throws if one looks like a
 * misspelling of a variable that gets no value, since that variable's default would be applied in its place.
 */
export async function checkVariableFiles(
  { stacks: [stack] }: Target,
  { files, values }: Variables,
): Promise<Problem[]> {
  if (!stack || files.length === 0) return [];
  const { readVariableFile } = await import("../toolkit/hcl/variable-file");
  // Terraform is the judge of a file's syntax.
  const read = await Promise.all(files.map((file) => readVariableFile(file).catch(() => [])));
  const given = new Map(read.flatMap((file) => [...file]));
  const declared = stacksBeside(stack).flatMap(declaredBy);
  const unset = declared.filter(
    (name) => !(given.has(name) || name in values || `TF_VAR_${name}` in process.env),
  );

  const problems = [...given]
    .filter(([name]) => !declared.includes(name))
    .map(([name, { at }]) => ({
      at,
      message: `no stack declares the variable ${JSON.stringify(name)}.`,
      fix: didYouMean(name, unset),
    }));
  const misspelt = problems.filter(({ fix }) => fix !== undefined);
  if (misspelt.length > 0) throw new UserError(misspelt);
  return problems;
}
