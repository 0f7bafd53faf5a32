import type { Review } from "./model";

/** Rises when a field is removed or changes its meaning. New fields may appear without that. */
const FORMAT_VERSION = 1;

export function renderJson(review: Review): string {
  return `${JSON.stringify({ formatVersion: FORMAT_VERSION, ...review }, null, 2)}\n`;
}
