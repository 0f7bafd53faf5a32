/**
 * Filters and unfolds. A report is complete without it, and no part of a plan is ever put into it.
 * It listens on the window, so it also serves a report that is rendered later.
 */
export const SCRIPT = `
const byId = (id) => document.getElementById(id);
const changes = () => [...document.querySelectorAll("#changes .change")];

function filter(text) {
  const words = text.toLowerCase().split(" ").filter(Boolean);
  const all = changes();
  for (const change of all) {
    const content = (change.parentNode.id + " " + change.textContent).toLowerCase();
    change.hidden = !words.every((word) => content.includes(word));
  }
  const shown = all.filter((change) => !change.hidden).length;
  byId("shown").textContent = words.length > 0 ? shown + " of " + all.length + " shown" : "";
}

function reveal(hash) {
  const target = byId(hash.slice(1));
  if (!target?.matches(".change")) return;
  if (target.hidden) filter((byId("filter").value = ""));
  target.open = true;
}

document.documentElement.classList.add("script");
addEventListener("input", ({ target }) => target.id === "filter" && filter(target.value));
addEventListener("click", ({ target }) => {
  if (target.matches("#expand, #collapse")) changes().forEach((change) => (change.open = target.id === "expand"));
  reveal(target.closest("a")?.getAttribute("href") ?? "");
});
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
`;
