// Advice in a message says how to do something, and that differs between the command line, the server and the API.

/** What a command is run on. */
export interface CommandScope {
  readonly stage?: string;
  readonly stack?: string;
  readonly app?: string;
}

/** How the user of a front end does a thing. Options go by their names in the API, such as `allowDataLoss`. */
export interface Hints {
  /** Returns an option's name as the user writes it. */
  readonly option: (name: string) => string;
  /** Returns a clause that tells the user to turn an option on, such as "set allowDataLoss: true". */
  readonly turnOn: (name: string) => string;
  /** Returns the shell command that runs an operation, such as `push-state`. */
  readonly command: (name: string, scope?: CommandScope) => string;
}

/** For a program that calls the API. The package's commands are there for it too. */
const DEFAULTS: Hints = {
  option: (name) => name,
  turnOn: (name) => `set ${name}: true`,
  command: (name, scope = {}) =>
    [
      `mirrorform ${name}`,
      ...Object.entries(scope).flatMap(([key, value]) => (value ? `--${key} ${value}` : [])),
    ].join(" "),
};

let current = DEFAULTS;

/** Returns the hints of this process's front end. Call it where the message is made, not when a module loads. */
export function hints(): Hints {
  return current;
}

/** Sets how this process words its advice. A front end calls it once, as it starts. */
export function setHints(own: Partial<Hints>): void {
  current = { ...DEFAULTS, ...own };
}
