/** The sandbox's own folder, when this process runs inside one. It must then touch no real state or lock file. */
export function sandboxFolder(): string | undefined {
  return process.env.MIRRORFORM_SANDBOX || undefined;
}
