// Every kind of repository, under the name that a site file gives it.
export { apk } from "./apk";
export { apt } from "./apt";
export { conda } from "./conda";
export { cpan } from "./cpan";
export { cran } from "./cran";
export { ctan } from "./ctan";
export { files } from "./files";
export { iso } from "./iso";
export { maven } from "./maven";
export { node } from "./node";
export { npm } from "./npm";
export { pacman } from "./pacman";
export { pypi } from "./pypi";
export { rubygems } from "./rubygems";
export { rustup } from "./rustup";
export { yum } from "./yum";
