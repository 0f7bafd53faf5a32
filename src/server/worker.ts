// The child process that does one job.
import { UserError } from "../support/errors";
import { setHints } from "../support/hints";
import type { Job, Message } from "./jobs";
import { perform } from "./perform";

// Advice names the fields of a request's body.
setHints({ option: (name) => `"${name}"`, turnOn: (name) => `send "${name}": true` });

const controller = new AbortController();
const interrupt = (): void => controller.abort();
// If the server dies, Terraform must still save its state and release its locks.
for (const event of ["disconnect", "SIGINT", "SIGTERM", "SIGHUP"]) process.on(event, interrupt);
// The server's terminal or pipe may be gone by then.
process.stderr.on("error", () => undefined);

const send = (message: Message): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));

async function work(job: Job): Promise<Message> {
  try {
    return { result: await perform(job, controller.signal, (progress) => void send({ progress })) };
  } catch (error) {
    if (error instanceof UserError) return { error: { code: error.code, problems: error.problems } };
    if (!controller.signal.aborted) console.error(error);
    const message = error instanceof Error ? error.message : String(error);
    return { error: { code: "internal", problems: [{ message }] } };
  }
}

process.on("message", (message: Job | "interrupt") => {
  if (message === "interrupt") return interrupt();
  void work(message)
    .then(send)
    .then(() => process.exit());
});
