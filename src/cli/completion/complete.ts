import type { Argument, Command, Option } from "commander";
import { catalogueNames, type NameKind, namesInSite } from "../../operations/completion";

interface Word {
  readonly word: string;
  readonly description?: string;
}

/** The shell lists files and folders itself. */
export type Offer = "files" | "folders" | readonly Word[];

/** Where a command line has got to. */
interface Cursor {
  readonly command: Command;
  readonly operands: readonly string[];
  /** The options given so far, by name. */
  readonly values: ReadonlyMap<string, string>;
  /** The option whose value comes next. */
  readonly awaiting?: Option;
}

/** What may stand where `current` is being typed, after `words`. All of it is read from the program. */
export async function complete(program: Command, words: readonly string[], current: string): Promise<Offer> {
  if (words.includes("--")) {
    const [name, ...rest] = words.slice(words.indexOf("--") + 1);
    return name === program.name() ? complete(program, rest, current) : "files";
  }
  if (words[0] === "help") return words.length === 1 ? complete(program, [], current) : [];
  const [, flag, value] = /^(--[^=]+)=(.*)/s.exec(current) ?? [];
  const typed = value ?? current;
  const offer = await offerAt(walk(program, flag ? [...words, flag] : words), typed);
  return typeof offer === "string" ? offer : offer.filter(({ word }) => word.startsWith(typed));
}

function walk(program: Command, words: readonly string[]): Cursor {
  let command = program;
  let awaiting: Option | undefined;
  const operands: string[] = [];
  const values = new Map<string, string>();
  for (const word of words.flatMap((each) => /^(--[^=]+)=(.*)/s.exec(each)?.slice(1) ?? each)) {
    const subcommand = command.commands.find((each) => each.name() === word);
    if (awaiting) {
      values.set(awaiting.name(), word);
      awaiting = undefined;
    } else if (word.startsWith("-")) {
      awaiting = command.options.find(({ long, required }) => long === word && required);
    } else if (subcommand) {
      command = subcommand;
    } else {
      operands.push(word);
    }
  }
  return { command, operands, values, awaiting };
}

async function offerAt(cursor: Cursor, typed: string): Promise<Offer> {
  const { command, operands, awaiting } = cursor;
  if (awaiting) return valuesOf(awaiting, /<(.*)>/.exec(awaiting.flags)?.[1], cursor, typed);

  const help = command.createHelp();
  const expected = command.registeredArguments;
  const argument = expected[operands.length] ?? expected.find(({ variadic }) => variadic);
  if (!typed.startsWith("-")) {
    if (argument) return valuesOf(argument, argument.name(), cursor, typed);
    if (command.commands.length > 0)
      return help
        .visibleCommands(command)
        .map((each) => ({ word: each.name(), description: each.description() }));
  }
  return help
    .visibleOptions(command)
    .flatMap(({ long, description }) => (long ? { word: long, description } : []));
}

const IN_SITE: Readonly<Record<string, NameKind>> = { stage: "stages", app: "apps", mirror: "mirrors" };

/** `placeholder` is what the help calls the value. */
async function valuesOf(
  subject: Option | Argument,
  placeholder: string | undefined,
  { values }: Cursor,
  typed: string,
): Promise<Offer> {
  if (placeholder === "file") return "files";
  if (placeholder === "dir" || placeholder === "source") return "folders";
  const kind = IN_SITE[subject.name()];
  const words =
    subject.argChoices ??
    (kind && (await namesInSite(kind, values.get("site")))) ??
    (subject.name() === "mirrors" ? await catalogueNames(typed) : []);
  return words.map((word) => ({ word }));
}
