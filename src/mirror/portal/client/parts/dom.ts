const PATIENCE_MILLISECONDS = 10_000;

export const all = (selector: string, within: ParentNode = document): HTMLElement[] => [
  ...within.querySelectorAll<HTMLElement>(selector),
];

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Nothing if the file is missing, slow or not JSON. */
export async function fetchJson(path: string): Promise<{ body: unknown; headers: Headers } | undefined> {
  try {
    const response = await fetch(path, {
      cache: "no-cache",
      signal: AbortSignal.timeout(PATIENCE_MILLISECONDS),
    });
    return response.ok ? { body: await response.json(), headers: response.headers } : undefined;
  } catch {
    return undefined;
  }
}
