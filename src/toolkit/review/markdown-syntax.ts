const MAX_CHARACTERS = 600;
/** Letters and digits, which GitHub can't take for markup, a mention, a link or an emoji. */
const PLAIN_WORD = /^(?!\(?gh-\d)\(?[a-z\d][a-z\d'-]*\)?[.,;:]?$/i;

function clip(text: string): string {
  return text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS).replace(/\p{Cs}$/u, "")}…` : text;
}

/** Returns a run of backticks longer than any in the text. GitHub's parser can't count very long runs, so those go. */
function delimit(text: string, shortest: number): { body: string; ticks: string } {
  const body = text.replace(/`{17,}/g, (run) => `(${run.length} backticks)`);
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return { body, ticks: "`".repeat(Math.max(shortest, longest + 1)) };
}

export function code(text: string): string {
  const { body, ticks } = delimit(clip(text), 1);
  const padding = body === "" || /^`|`$/.test(body) ? " " : "";
  return `${ticks}${padding}${body}${padding}${ticks}`;
}

/** A sentence with all but its plain words in code spans: escapes alone don't stop mentions and links. */
export function prose(text: string): string {
  return clip(text)
    .split(" ")
    .filter(Boolean)
    .map((word) => {
      if (PLAIN_WORD.test(word)) return word;
      const [, token = word, punctuation = ""] = /^(.+?)([.,;]?)$/.exec(word) ?? [];
      return code(token) + punctuation;
    })
    .join(" ");
}

export function fence(language: string, lines: readonly string[]): string {
  const { body, ticks } = delimit(lines.join("\n"), 3);
  return `${ticks}${language}\n${body}\n${ticks}`;
}

export function htmlCode(text: string): string {
  return `<code>${clip(text).replace(/[^\w .-]/gu, (character) => `&#${character.codePointAt(0)};`)}</code>`;
}

export function mermaidText(text: string): string {
  return clip(text).replace(/[^\w ,.()-]/gu, (character) => `#${character.codePointAt(0)};`);
}
