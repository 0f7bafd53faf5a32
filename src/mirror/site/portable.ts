// A stage in the form from which a module is exported. It is the same stage, synthesized with stand-ins for all that
// its caller will choose. Searching the real stacks for those values would not do: a site's name may be any word, and
// a stage in us-east-1 can't be told from what CloudFront needs there.
import { partitionOf } from "../../toolkit/partition";
import type { Site, Stage } from "./model";

/** Names the stage that `loadSite` returns in this form. */
export const PORTABLE_STAGE = "MIRRORFORM_PORTABLE_STAGE";

/** The name is as long as the caller's may be, so that what fits with it fits with any. */
export const STAND_INS = {
  name: "mirrorform-stand-in0",
  account: "999999900001",
  domain: "domain.stand-in.invalid",
  zone: "zone.stand-in.invalid",
  iamCertificateId: "ASCASTANDINCERTIFICATE",
} as const;

export const standInRegion = ({ region }: Pick<Stage, "region">): string =>
  `${region.startsWith("cn-") ? "cn" : "eu"}-standin-1`;

export function portableStage(stage: Stage): Stage {
  const { name, account, domain, zone, iamCertificateId } = STAND_INS;
  const needsDomain = !partitionOf(stage).cloudFront.managedCertificates;
  return {
    ...stage,
    portable: true,
    site: name,
    account,
    region: standInRegion(stage),
    role: undefined,
    state: undefined,
    domain:
      needsDomain && stage.domain ? { ...stage.domain, name: domain, zone, iamCertificateId } : undefined,
    portal: { ...stage.portal, title: stage.portal.title === stage.site ? name : stage.portal.title },
  };
}

export function withPortableStage(site: Site, name: string | undefined): Site {
  return {
    ...site,
    stages: site.stages.map((stage) => (stage.name === name ? portableStage(stage) : stage)),
  };
}
