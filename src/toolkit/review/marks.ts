import type { Action } from "../plan/model";

/**
 * How each kind of change is marked. `sign` is Terraform's own. `glyph` fits a square, and says what the colour
 * says, for those who can't see it.
 */
export const MARKS = {
  create: { sign: "+", glyph: "+", label: "add" },
  update: { sign: "~", glyph: "~", label: "change" },
  replace: { sign: "-/+", glyph: "±", label: "replace" },
  delete: { sign: "-", glyph: "−", label: "destroy" },
  forget: { sign: ".", glyph: "·", label: "forget" },
  state: { sign: "", glyph: "→", label: "move or import" },
} as const;

export type Mark = keyof typeof MARKS;

/** The mark of a resource that is known to change. */
export const markOf = (action: Action): Mark => (action === "none" || action === "read" ? "state" : action);
