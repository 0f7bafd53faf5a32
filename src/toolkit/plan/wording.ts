import type { Phase } from "./events";
import type { Action } from "./model";

export const PHASES: Record<Phase, string> = {
  init: "initializing",
  plan: "planning",
  apply: "applying",
  wait: "waiting for hosts",
};

export const DOING: Record<Action, string> = {
  none: "keeping",
  create: "creating",
  update: "updating",
  replace: "replacing",
  delete: "deleting",
  forget: "forgetting",
  read: "reading",
};
