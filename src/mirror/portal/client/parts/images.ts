import { element, fetchJson } from "./dom";

/** Lists the installation images on a help page. Only links into the page's own mirror are made. */
export async function showImages(): Promise<void> {
  const section = document.querySelector<HTMLElement>("[data-images]");
  const mirror = section?.dataset.images;
  if (!section || !mirror) return;
  const listed = fieldsOf((await fetchJson("/static/images.json"))?.body)[mirror];

  const items = (Array.isArray(listed) ? listed : []).flatMap((image: unknown) => {
    const { name, path, size } = fieldsOf(image);
    if (typeof name !== "string" || typeof path !== "string") return [];
    const link = element("a", { href: path }, name);
    if (!link.href.startsWith(`${location.origin}/${mirror}/`)) return [];
    return element("li", {}, link, element("small", {}, typeof size === "number" ? inUnits(size) : ""));
  });
  if (items.length > 0)
    section.querySelector("p")?.replaceWith(element("ul", { className: "images" }, ...items));
}

const fieldsOf = (value: unknown): Record<string, unknown> => Object(value) as Record<string, unknown>;

const inUnits = (bytes: number): string =>
  bytes >= 2 ** 30 ? `${(bytes / 2 ** 30).toFixed(1)} GiB` : `${Math.ceil(bytes / 2 ** 20)} MiB`;
