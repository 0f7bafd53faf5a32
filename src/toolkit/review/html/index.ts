export { renderHtml } from "./page";
export { onlyInline } from "./csp";
export { SCRIPT } from "./script";
export { STYLE } from "./style";
