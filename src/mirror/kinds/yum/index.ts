import type { KindDefinition } from "../common/definition";
import { ANY, DIGEST, FIXED, LOOSE, re } from "../common/patterns";
import { help, type YumLayout } from "./help";
import { probe } from "./probe";

const RPM = re`[^/]+-(?![^/]*SNAPSHOT)[^/-]*\d[^/-]*-[^/-]*\d[^/-]*\.\w+\.d?rpm`;

export const yum: KindDefinition<YumLayout> = {
  caching: {
    signed: [`${ANY}repodata/(?!${DIGEST}-)[^/]+`],
    hashed: [`${ANY}repodata/${DIGEST}-[^/]+`],
    versioned: [`${FIXED}(?:Packages|drpms|pool)/${ANY}${RPM}`, `${FIXED}${LOOSE}${RPM}`],
  },
  probe,
  help,
};
