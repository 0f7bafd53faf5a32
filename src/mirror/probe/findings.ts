/** A fault that a new sync could mend. Any other error leaves the verdict unknown. */
export class Broken extends Error {}

/** The probe cannot tell, for the reason in the message. */
export class Unknown extends Error {}

/** The site refused a request or failed on it, which says nothing of the tree. */
export class Refused extends Unknown {}
