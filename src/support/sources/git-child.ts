// The program behind `fetchGitSync`: a request on standard input, and the answer on standard output.
import { readFileSync } from "node:fs";
import { UserError } from "../errors";
import { fetchGit } from "./git";

const { url, ref } = JSON.parse(readFileSync(0, "utf8")) as { url: string; ref?: string };
void fetchGit(url, ref)
  .catch((error: unknown) =>
    error instanceof UserError
      ? { code: error.code, problems: error.problems }
      : { code: "fetch-failed", problems: [{ message: String(error) }] },
  )
  .then((answer) => process.stdout.write(JSON.stringify(answer)));
