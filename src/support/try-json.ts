/** Returns the value of a JSON text, or `undefined` if it isn't JSON. It uses no API of Node. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
