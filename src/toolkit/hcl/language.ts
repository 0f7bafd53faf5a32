export const IDENTIFIER = /^[\p{ID_Start}_][\p{ID_Continue}-]*$/u;

/** The names of the files that Terraform or OpenTofu reads in a module's folder. */
export const CONFIGURATION_FILE = /^[^.].*\.(tf|tofu)(\.json)?$/;

/** A module's `source` that is a path from the calling module. */
export const LOCAL_SOURCE = /^\.\.?\//;

/** Whether a template has an interpolation or a directive. */
export const hasTags = (template: string): boolean => /(?<!\$)\$\{|(?<!%)%\{/.test(template);

/** Returns the template that stands for this text. */
export const escapeTags = (text: string): string => text.replace(/([$%])\{/g, "$1$1{");

/** Returns the text that a template without tags stands for. */
export const unescapeTags = (template: string): string => template.replace(/([$%])\1\{/g, "$1{");
