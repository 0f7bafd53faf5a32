// The HTML report's style, script and content security policy, for a page that holds a report.
export { onlyInline, SCRIPT, STYLE } from "../toolkit/review/html";
