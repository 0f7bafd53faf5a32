/** Returns the value of a JSON text, or nothing if it has none. A parser's message could quote a secret. */
export function tryParseJson(text = ""): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
