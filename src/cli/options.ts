import { InvalidArgumentError, Option } from "commander";
import { UserError } from "../support/errors";
import type { VariableOptions } from "../toolkit/terraform/variables";

/** It has no default value, because an app needs no site file and a named one must exist. */
export function siteOption(): Option {
  return new Option("--site <file>", "the site file (default: $MIRRORFORM_SITE, or site.yaml)");
}

export function stageOption(): Option {
  return new Option("--stage <name>", "the stage; needed when the site has several");
}

export function appOption(): Option {
  return new Option("--app <name>", "only this app, or stack of your own; repeatable").argParser(repeated);
}

export function changedOption(): Option {
  return new Option(
    "--changed",
    "only the stacks whose configuration or inputs changed since the last apply",
  );
}

export interface VariableFlags {
  readonly var?: Readonly<Record<string, string>>;
  readonly varFile?: readonly string[];
}

export function varOption(): Option {
  return new Option(
    "--var <name=value>",
    "a Terraform variable, which wins over every file; repeatable",
  ).argParser((text, earlier: VariableFlags["var"]) => {
    const [, name, value = ""] = /^([^=\s]+)=([^]*)$/.exec(text) ?? [];
    // Not commander's error, which would quote what may be a secret.
    if (name === undefined)
      throw new UserError({ message: "a --var has no name.", fix: "Write --var NAME=VALUE." });
    return { ...earlier, [name]: value };
  });
}

export function varFileOption(): Option {
  return new Option(
    "--var-file <file>",
    "Terraform variables, beside terraform.tfvars and *.auto.tfvars; repeatable",
  ).argParser(repeated);
}

export const variablesIn = (flags: VariableFlags): VariableOptions => ({
  variables: flags.var,
  varFiles: flags.varFile,
});

/** Gathers an option that may be given several times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function jsonOption(): Option {
  return new Option("--json", "print one JSON document, and progress on standard error");
}

export function portOption(): Option {
  return new Option("--port <number>", "the port on 127.0.0.1 (default: any free one)").argParser((text) => {
    if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
    throw new InvalidArgumentError("A port is a number from 0 to 65535.");
  });
}

export function yesOption(): Option {
  return new Option("--yes", "go ahead without asking");
}

export function allowDataLossOption(): Option {
  return new Option("--allow-data-loss", "go ahead even though it deletes or replaces what holds data");
}
