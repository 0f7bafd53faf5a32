export const IDENTIFIER = /^[\p{ID_Start}_][\p{ID_Continue}-]*$/u;

/** The names of the files that Terraform or OpenTofu reads in a module's folder. */
export const CONFIGURATION_FILE = /^[^.].*\.(tf|tofu)(\.json)?$/;

/** A module's `source` that is a path from the calling module. */
export const LOCAL_SOURCE = /^\.\.?\//;
