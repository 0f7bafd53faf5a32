import { reportErrors } from "../support/report";
import { ALL_COMMANDS } from "./commands";
import { runProgram } from "./failures";
import { createProgram } from "./program";

reportErrors(() => runProgram(createProgram(ALL_COMMANDS)));
