/** JSON as the text of a file, indented so that it diffs by line. */
export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
