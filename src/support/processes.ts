import type { ExecaChildProcess, ExecaError, ExecaReturnBase, ExecaReturnValue } from "execa";

/** The options that each call of execa starts from. */
export const EXECA = {
  // Its errors quote the command line and the output, which may hold secrets.
  reject: false,
  // Its signal handlers would end a caller that listens with `process.once`, without waiting for Terraform.
  cleanup: false,
  // At the limit it stops reading, and settles while the program still runs.
  maxBuffer: Infinity,
  stripFinalNewline: false,
  stdin: "ignore",
} as const;

/** A child's result once its output and messages have all arrived. With `buffer: false`, execa settles on "exit". */
export async function whenClosed(child: ExecaChildProcess): Promise<ExecaReturnValue> {
  const [result] = await Promise.all([child, new Promise((closed) => void child.on("close", closed))]);
  return result;
}

/** Why a program did not start, such as "spawn git ENOENT". Nothing if it did. */
export function startError(result: ExecaReturnBase<unknown>): { code?: string; message: string } | undefined {
  const { syscall, code, originalMessage = "" } = result as ExecaError & NodeJS.ErrnoException;
  return syscall?.startsWith("spawn") ? { code, message: originalMessage } : undefined;
}
