import type { Rule } from "../model";
import { allowedInstanceTypes, allowedRegions, permissionsBoundary, requiredTags } from "./allowed";
import { openIngress, publicBucket } from "./exposure";
import { encryptionAtRest, imdsV2 } from "./hardening";
import { iamAction, iamWildcard } from "./iam";
import { nameLimits } from "./names";
import { quotas } from "./quotas";
import { awsSettings } from "./settings";
import { leftoverToken, plaintextSecret } from "./strings";

export const BUILT_IN: readonly Rule[] = [
  encryptionAtRest,
  allowedRegions,
  allowedInstanceTypes,
  requiredTags,
  permissionsBoundary,
  publicBucket,
  openIngress,
  imdsV2,
  iamWildcard,
  iamAction,
  plaintextSecret,
  leftoverToken,
  nameLimits,
  quotas,
  awsSettings,
];
