export function quote(text: string): string {
  return JSON.stringify(text).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

export function propertyKey(name: string): string {
  return /^[A-Za-z_][A-Za-z\d_]*$/.test(name) ? name : quote(name);
}

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}

/** Lines between braces. */
export function block(lines: readonly string[]): string {
  return lines.length === 0 ? "{}" : `{\n${indent(lines.join("\n"))}\n}`;
}

/** A doc comment and its line end. The module's text can neither close it nor add a tag or a compiler directive. */
export function docComment(
  paragraphs: readonly (string | false | undefined)[],
  tags: Readonly<Record<string, string | undefined>> = {},
): string {
  const plain = (text: string): string =>
    text
      .trim()
      .replaceAll("*/", "*\\/")
      .replace(/(?<![\w\\])@/g, "\\@");
  const tagLines = Object.entries(tags).flatMap(([tag, text]) =>
    text === undefined ? [] : `@${tag} ${plain(text)}`,
  );
  const text = [...paragraphs.map((paragraph) => plain(paragraph || "")), tagLines.join("\n")]
    .filter(Boolean)
    .join("\n\n");
  if (!text) return "";
  const lines = text.split(/\r\n|[\n\r\u2028\u2029]/).map((line) => line.replace(/[^\S ]/g, " "));
  if (lines.length === 1) return `/** ${lines.join("")} */\n`;
  return `/**\n${lines.map((line) => ` * ${line}`.trimEnd()).join("\n")}\n */\n`;
}
