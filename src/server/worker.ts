// The child process that does one job.
import { type Problem, UserError } from "../support/errors";
import type { Job, Message } from "./jobs";
import { perform } from "./perform";
import { outline, survey } from "./survey";

const controller = new AbortController();
const interrupt = (): void => controller.abort();
// If the server dies, Terraform must still save its state and release its locks.
for (const event of ["disconnect", "SIGINT", "SIGTERM", "SIGHUP"]) process.on(event, interrupt);
// The server's terminal or pipe may be gone by then.
process.stderr.on("error", () => undefined);

const send = (message: Message): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));

/** The engine's advice names a flag of the command line. */
function inApiTerms(problem: Problem): Problem {
  return { ...problem, fix: problem.fix?.replace("pass --allow-data-loss", 'send "allowDataLoss": true') };
}

async function work(job: Job): Promise<Message> {
  try {
    if (job.kind !== "run") return { result: await { outline, survey }[job.kind](job.project) };
    const options = { ...job.project, apps: job.order.apps, signal: controller.signal };
    return { result: await perform(job.order, options, (progress) => void send({ progress })) };
  } catch (error) {
    if (error instanceof UserError) return { problems: error.problems.map(inApiTerms) };
    if (!controller.signal.aborted) console.error(error);
    return { problems: [{ message: error instanceof Error ? error.message : String(error) }] };
  }
}

process.on("message", (message: Job | "interrupt") => {
  if (message === "interrupt") return interrupt();
  void work(message)
    .then(send)
    .then(() => process.exit());
});
