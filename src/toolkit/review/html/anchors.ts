// Each escape is closed, so two names never share an id, and a link outlives the plan it was copied from.
const escape = (name: string): string =>
  name.replace(/[^\w.-]/g, (character) => `~${character.charCodeAt(0).toString(16)}~`);

export const stackAnchor = (stack: string): string => `stack:${escape(stack)}`;
export const changeAnchor = (stack: string, address: string): string =>
  `change:${escape(stack)}:${escape(address)}`;
