/**
 * The lifecycle of what a distribution names and may stop needing. CloudFront refuses to delete what is in use, and only
 * with this does Terraform change the distribution first.
 */
export const OUTLIVES_ITS_USE = { lifecycle: { createBeforeDestroy: true } } as const;
