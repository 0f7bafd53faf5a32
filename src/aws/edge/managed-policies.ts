/** AWS's managed policies, which don't count towards an account's 20 and fit every flat-rate plan. */
export const MANAGED = {
  cachingOptimized: "658327ea-f89d-4fab-a63d-7e88639e58f6",
  cachingDisabled: "4135ea2d-6df8-44a3-9df3-4b5a84be39ad",
  allViewerExceptHost: "b689b0a8-53d0-40ab-baf2-68738e2966ac",
  simpleCors: "60669652-455b-4ae9-85a4-c4c02393f86c",
} as const;
