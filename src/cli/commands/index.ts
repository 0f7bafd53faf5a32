import * as apply from "./apply";
import * as blueprint from "./blueprint";
import * as bootstrap from "./bootstrap";
import * as catalogue from "./catalogue";
import * as check from "./check";
import * as completion from "./completion";
import * as cost from "./cost";
import * as destroy from "./destroy";
import * as doctor from "./doctor";
import * as drift from "./drift";
import * as hcl from "./hcl";
import * as history from "./history";
import * as importCommand from "./import";
import * as init from "./init";
import * as outputs from "./outputs";
import * as pin from "./pin";
import * as plan from "./plan";
import * as preview from "./preview";
import * as purge from "./purge";
import * as resources from "./resources";
import * as sandbox from "./sandbox";
import * as serve from "./serve";
import * as show from "./show";
import * as states from "./states";
import * as status from "./status";
import * as sync from "./sync";
import * as synth from "./synth";
import * as unlock from "./unlock";
import * as verify from "./verify";

// A command's file loads its real work only when it runs, which keeps --help quick.
export const ALL_COMMANDS = {
  "Start here:": [init, catalogue, check, sandbox, doctor],
  "Work on the site, without AWS:": [show, cost, preview, synth, pin, blueprint, importCommand],
  "Deploy:": [bootstrap, plan, apply, verify, destroy],
  "Operate:": [status, sync, purge, drift, resources, outputs, history, unlock, states],
  "Other tools:": [hcl, serve, completion],
};
