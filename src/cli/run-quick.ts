// These two follow every edit of a site file, and load sooner from a bundle without the other commands.
import { reportErrors } from "../core/report";
import * as check from "./commands/check";
import * as synth from "./commands/synth";
import { runProgram } from "./failures";
import { createProgram } from "./program";

reportErrors(() => runProgram(createProgram({ "Commands:": [check, synth] })));
