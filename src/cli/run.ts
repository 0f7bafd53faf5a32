import { setHints } from "../support/hints";
import { reportErrors } from "../support/report";
import { ALL_COMMANDS } from "./commands";
import { runProgram } from "./failures";
import { flagFor } from "./options";
import { createProgram } from "./program";

setHints({ option: flagFor, turnOn: (name) => `pass ${flagFor(name)}` });
reportErrors(() => runProgram(createProgram(ALL_COMMANDS)));
