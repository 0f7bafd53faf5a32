import type { KindDefinition } from "../common/definition";
import { ANY, DIGEST, FIXED, re, VERSION } from "../common/patterns";
import { below, capture, expectAny, firstMatches } from "../common/probing";
import { MACHINE } from "../common/steps";
import { protocol } from "./on-demand";

export const conda: KindDefinition = {
  caching: {
    mutable: [re`${ANY}(?:(?:current_)?repodata|channeldata|patch_instructions)[._][^/]+`],
    hashed: [re`${ANY}${DIGEST}\.msgpack\.zst`],
    versioned: [
      re`${FIXED}[^/]+-v?\d[^/-]*-[^/-]+\.(?:conda|tar\.bz2)`,
      re`${FIXED}(?:Anaconda|Miniconda|Miniforge)\d?-(?:py\d+_)?\d+\.${VERSION}\.(?:sh|exe|pkg)`,
    ],
  },
  recognizedBy: { programs: ["conda-mirror", "anaconda.py"] },
  protocol,
  probe: {
    marker: /^repodata\.json(\.zst)?$/,
    usual: ["noarch/", "linux-64/"],
    async check({ client, folder }) {
      const index = await client.first(folder, ["repodata.json.zst", "repodata.json"]);
      if (!index) return false;
      const entries = firstMatches(
        await client.unpack(index),
        /"([^"/]{1,255}\.(?:conda|tar\.bz2))":\s*\{([^{}]*)\}/g,
      );
      const packages = entries.map(([, file = "", entry = ""]) => ({
        url: below(folder, file),
        size: capture(entry, /"size":\s*(\d+)/),
        digest: capture(entry, /"sha256":\s*"(\w+)"/),
      }));
      // A channel has an index for each platform, even those it has no packages for.
      return packages.length > 0 && expectAny(client, packages, index.url);
    },
  },
  help: {
    title: "conda",
    own: MACHINE,
    steps: ({ base }) => [
      {
        en: "Make conda use this mirror.",
        zh: "让 conda 使用本镜像。",
        code: `conda config --prepend channels "${base}/"`,
      },
      {
        en: "Or micromamba.",
        zh: "或让 micromamba 使用本镜像。",
        code: `micromamba config prepend channels "${base}/"`,
      },
    ],
  },
};
