import type { KindDefinition } from "../common/definition";
import { ANY, re } from "../common/patterns";
import { below, capture, type Claim, expectAny, firstMatches } from "../common/probing";
import { setting } from "../common/steps";

export const npm: KindDefinition = {
  caching: { versioned: [re`${ANY}-/(?:@[^/]+/)?[^/]+-\d+\.\d+\.\d+(?![^/]*SNAPSHOT)[^/]*\.tgz`] },
  probe: {
    marker: /^(index\.json|-\/)$/,
    usual: ["npm/", "lodash/"],
    async check({ client, folder }) {
      const packument = await client.first(folder, ["index.json", ""]);
      if (!packument) return false;
      // A tarball's link may name the upstream, which npm replaces with the registry that it was given.
      const tarballs = firstMatches(
        packument.start.toString(),
        /"dist":\s*\{((?:[^{}]|\{[^{}]*\}){1,5000})/g,
      ).flatMap(([, dist = ""]): Claim[] => {
        const file = capture(dist, /"tarball":\s*"[^"]*\/(-\/[^"]+)"/);
        return file === undefined
          ? []
          : [{ url: below(folder, file), digest: capture(dist, /"shasum":\s*"(\w+)"/) }];
      });
      return tarballs.length > 0 && expectAny(client, tarballs.reverse(), packument.url);
    },
  },
  help: setting("npm", (base) => `npm config set registry "${base}/"`),
};
