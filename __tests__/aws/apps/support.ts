import { join } from "node:path";
import { folderWith } from "../../helpers/folders";
import { synth } from "../../helpers/stacks";

const HEAD = `name: shop
mirrors: [debian]
stages: { dev: { account: "123456789012", region: us-east-1 } }
apps:
`;

/** A project whose site file has these lines under `apps:`, from line 5 on. */
export function siteWith(apps: string, files: Record<string, string> = {}, head = HEAD) {
  return join(folderWith({ "site.yaml": head + apps.replace(/^\n/, ""), ...files }), "site.yaml");
}

/** Each mistake in a site as `line: message fix`. */
export async function mistakesIn(file: string) {
  const { problems } = await synth(file).then(
    () => ({ problems: [] }),
    (error) => (error.problems ? error : Promise.reject(error)),
  );
  return problems.map(({ at, message, fix }) => `${at?.line}: ${message} ${fix}`);
}
