/** Takes credentials out of every URL in a text. An ssh user stays, since it is part of the address. */
export function withoutCredentials(text: string): string {
  return text.replace(/(\w+):\/\/([^/\s]*)@/g, (_, scheme: string, user: string) =>
    scheme === "ssh" ? `ssh://${user.replace(/:.*/, "")}@` : `${scheme}://`,
  );
}

/** A URL fit for a message. Its query goes too, since that may hold a signature. */
export function displayUrl(url: string | URL): string {
  return withoutCredentials(String(url)).replace(/\?.*/s, "");
}
