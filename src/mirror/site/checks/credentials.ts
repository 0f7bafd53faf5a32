import type { Problem } from "../../../support/errors";
import { KNOWN_TOKEN } from "../../../support/secrets/redact";
import { holdsPassword, leak } from "../../../support/secrets/names";
import { appCalls } from "../sections";
import { entries, find, isList, type Tree } from "../yaml/tree";

// A script or a module's input may rightly say `key`, `token = read()` or a checksum, so only clear signs count.
const CREDENTIAL_NAME =
  /(passw(or)?d|passphrase|(^|[_-])pass|token|api[_-]?key|secret[_-]?(access[_-]?)?key|(^-*|client[_-]?)secret)$/i;
/** Values that are not secrets: a switch, the name of a parameter or variable, or an example's dummy. */
const PLACEHOLDER =
  /^(true|false|True|False|yes|no|none|\d|\/.*|arn:.*|[A-Z_]+|pass(word)?|secret|token|[x*.]+|)$/;

const LITERAL = String.raw`(?<value>[^\s"'$%{}<>()[\]&;\\\x60]+)`;
const IN_FILE = [
  String.raw`(?<![\w-])(?<name>[\w-]+)["']?\s*[=:]\s*["']${LITERAL}["']`,
  String.raw`(?<![\w-])(?<name>[A-Z][A-Z\d_]*|--[\w-]+|(?<=[?&])\w+)=${LITERAL}(?![^\s"'&;])`,
  String.raw`(?<![\w-])(?<name>--[\w-]+) ["']?(?=\S*\d)${LITERAL}(?![^\s"';])`,
  String.raw`://[\w.-]+:${LITERAL}@`,
  String.raw`\b(?:curl|wget)\b.*\s(?:-u|--user)[\s=]*["']?[\w.@-]+:${LITERAL}(?![^\s"';])`,
  String.raw`\b(?:Bearer|Basic) (?=\S*\d)${LITERAL}["']`,
].map((source) => new RegExp(source, "g"));
const IN_SETTINGS_FILE = new RegExp(String.raw`^\s*(?<name>[\w-]+)\s*[=:]\s*${LITERAL}\s*$`, "g");

export const isCredential = (name: string, value: string): boolean =>
  CREDENTIAL_NAME.test(name) && !PLACEHOLDER.test(value);

/** The number of the first line of a shipped file that holds a password or token, if one does. */
export function lineWithCredential(path: string, text: string): number | undefined {
  const forms = /\.(conf|cfg|ini|env|ya?ml)$/.test(path) ? [...IN_FILE, IN_SETTINGS_FILE] : IN_FILE;
  const index = text
    .split("\n")
    .findIndex(
      (line) =>
        line.search(KNOWN_TOKEN) >= 0 ||
        forms
          .flatMap((form) => [...line.matchAll(form)])
          .some(({ groups: { name = "password", value = "" } = {} }) => isCredential(name, value)),
    );
  return index < 0 ? undefined : index + 1;
}

/** Reports passwords and tokens in apps and in `policy.set`, whose values go to Terraform unchanged. */
export function checkCredentials(layer: Tree): Problem[] {
  const owners = [layer, ...entries(find(layer, ["stages"])).values()];
  const setters = owners
    .map((owner) => find(owner, ["policy", "set"]))
    .flatMap((list) => (isList(list) ? list.value : []));
  const within = (key: string, fix: string): Problem[] =>
    appCalls(layer).flatMap((call) =>
      credentialsIn(key, find(call, [key])).map(({ at }) => ({ ...leak(fix), at })),
    );
  return [
    ...within(
      "inputs",
      "Store it in AWS, pass its name, as in /mirror/password, and have the module look it up.",
    ),
    ...within("providers", "Give the provider its credentials in the environment."),
    ...setters.flatMap((setter) => {
      const [path, value] = [find(setter, ["path"])?.value, find(setter, ["value"])];
      // The schema refuses the other signs.
      if (typeof path !== "string" || typeof value?.value !== "string" || !isCredential(path, value.value))
        return [];
      return { ...leak("Store it in AWS, and set its name instead."), at: value.at };
    }),
  ];
}

function credentialsIn(name: string, tree: Tree | undefined): Tree[] {
  if (isList(tree)) return tree.value.flatMap((item) => credentialsIn(name, item));
  if (typeof tree?.value !== "string")
    return [...entries(tree)].flatMap(([key, child]) => credentialsIn(key, child));
  const { value } = tree;
  return isCredential(name, value) || holdsPassword(value) || value.search(KNOWN_TOKEN) >= 0 ? [tree] : [];
}
