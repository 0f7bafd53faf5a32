// The parts of the HTML report from which the server builds its page. They run in a browser too.
export { mirrorSections, type MirrorReview as Review } from "../mirror/review/sections";
export { describeCounts } from "../toolkit/review/counts";
export { stackAnchor } from "../toolkit/review/html/anchors";
export { Drawing } from "../toolkit/review/html/drawing";
export type { DrawnStack } from "../toolkit/review/html/layout";
export { Report } from "../toolkit/review/html/report";
export { markOf, MARKS } from "../toolkit/review/marks";
