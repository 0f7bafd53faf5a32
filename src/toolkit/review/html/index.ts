export { renderHtml } from "./page";
export { onlyInline } from "./policy";
export { SCRIPT } from "./script";
export { STYLE } from "./style";
