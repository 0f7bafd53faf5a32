import type { Action, Certainty, Change, Finding, LeftOut } from "../plan/model";
import type { CostChange } from "../pricing/change";

/**
 * A plan as a reviewer reads it, with the fields in the order that matters. Every format renders it without
 * further analysis. Its strings come from users, so a renderer escapes each one; none holds a control
 * character, a line break or a sensitive value.
 */
export interface Review {
  readonly stage: string;
  readonly mode: "apply" | "destroy";
  readonly createdAt: string;
  readonly verdict: Verdict;
  readonly counts: Counts;
  readonly dataAtRisk: readonly Concern[];
  /** Deletions and creations that look like one resource under a new address. Absent when there are none. */
  readonly renames?: readonly LikelyRename[];
  /** What stops serving, for a time or for good. */
  readonly outages: readonly Concern[];
  /** Blocked stacks, then previews. */
  readonly uncertain: readonly UncertainStack[];
  /** The stacks that the plan says nothing of, on purpose. Absent when it covers the whole stage. */
  readonly leftOut?: readonly LeftOut[];
  /** With the groups whose hosts are replaced, which `counts` has as updates. */
  readonly replacements: readonly Concern[];
  readonly access: readonly WiderAccess[];
  /** Those that refuse the plan, then warnings, then waived ones. */
  readonly findings: readonly ReviewedFinding[];
  /** What the plan means for the app, such as "no host is replaced". See `AppReview`. */
  readonly effects: readonly string[];
  /** Absent when the idle cost stays as it is. */
  readonly cost?: CostChange;
  /** In dependency order. With `dependencies`, `nodes` and `edges`, they are also the graph. */
  readonly stacks: readonly StackReview[];
}

/** What an app adds to a review, from what it knows of its own stacks. */
export interface AppReview {
  /** Deletions and replacements that are outages of this app, though they wouldn't be of every app. */
  readonly outages?: ReadonlySet<Change>;
  /** Words for the verdict, which follow "This plan" and hold none of users' text. */
  readonly clauses?: {
    /** In place of "takes 2 resources out of service". */
    readonly outage?: string;
    /** In place of "opens access to the public". */
    readonly publicAccess?: string;
    readonly caution?: string;
  };
  readonly effects?: readonly string[];
  /** Corrects the list of wider access, where the app decides who gets in by means that no attribute shows. */
  readonly access?: (found: readonly WiderAccess[]) => WiderAccess[];
  /** Matches the addresses of resources that cost nothing, since nothing uses them. */
  readonly unused?: RegExp;
  /** What the idle cost leaves out: a sentence for the verdict, and fields for the review. */
  readonly costs?: { readonly summary: string; readonly fields: object };
}

/** How a report shows an app's part of a review. */
export interface AppSections {
  readonly effectsTitle: string;
  readonly costsTitle: string;
  readonly costs: readonly string[];
}

/** One line of a report's section. */
export interface Entry {
  /** One word that leads the line. */
  readonly label?: string;
  readonly stack?: string;
  readonly address?: string;
  readonly text: string;
  readonly details?: readonly string[];
  /** Shell commands, to be shown whole. */
  readonly steps?: readonly string[];
  /** Source code, to be shown whole. */
  readonly snippets?: readonly { readonly language: string; readonly lines: readonly string[] }[];
}

export interface Verdict {
  /**
   * - `danger`: data is at risk, there is an outage, or a finding refuses the plan.
   * - `caution`: a stack is blocked, a resource or a host is replaced or destroyed, access widens, there is a
   *   warning, or the app has a caution of its own.
   */
  readonly level: "danger" | "caution" | "routine" | "unchanged";
  readonly text: string;
}

/** A replacement counts once, as `replace`. A move or an import counts beside its resource's action. */
export interface Counts {
  readonly create: number;
  readonly update: number;
  readonly replace: number;
  readonly delete: number;
  readonly forget: number;
  readonly move: number;
  readonly import: number;
  readonly outputs: number;
}

export interface Concern {
  readonly stack: string;
  readonly address: string;
  /** Follows the address: "is replaced, forced by encrypted". */
  readonly text: string;
  readonly forcedBy: readonly string[];
}

export interface LikelyRename {
  readonly stack: string;
  /** Addresses of a resource, an instance or a module call. */
  readonly from: string;
  readonly to: string;
  /** The move as a line of TypeScript, where `resource` is the new construct. */
  readonly cdktf: string;
  /** The move as the lines of a `moved` block. */
  readonly hcl: readonly string[];
}

export interface UncertainStack {
  readonly stack: string;
  readonly certainty: "preview" | "blocked";
  readonly reason: string;
}

export interface WiderAccess {
  readonly kind: "iam" | "network";
  readonly stack: string;
  /** Absent from a line that sums up a new stack. */
  readonly address?: string;
  /** "allows s3:PutObject on arn:aws:s3:::packages/*" */
  readonly text: string;
  /** Anyone, or any address on the internet, gains it. */
  readonly public: boolean;
}

/** One way in which a change lets more in or out. */
export type Widening = Pick<WiderAccess, "text"> & Partial<Pick<WiderAccess, "public">>;

export interface ReviewedFinding extends Finding {
  readonly status: "refuses" | "warns" | "waived";
}

export interface StackReview {
  readonly name: string;
  readonly dependencies: readonly string[];
  readonly certainty: Certainty;
  readonly status: "changed" | "unchanged" | "blocked";
  /** "2 to add, 1 to change", "no changes" or "not planned". */
  readonly summary: string;
  readonly counts: Counts;
  readonly changes: readonly ResourceReview[];
  readonly outputs: readonly DiffLine[];
  /** Every managed resource, changed or not. */
  readonly nodes: readonly ResourceNode[];
  readonly edges: readonly ResourceEdge[];
}

/** Terraform's own. `.` forgets a resource, and the empty sign is for what stays as it is. */
export type Sign = "+" | "-" | "~" | "-/+" | "+/-" | "." | "";

export interface ResourceReview {
  readonly address: string;
  readonly type: string;
  /** `none` for a resource that is only moved or imported. */
  readonly action: Action;
  readonly sign: Sign;
  /** Follows the address: "will be updated in-place". */
  readonly headline: string;
  /** "moved from aws_s3_bucket.old", "because it is no longer in the configuration". */
  readonly notes: readonly string[];
  readonly lines: readonly DiffLine[];
}

export interface DiffLine {
  readonly sign: "+" | "-" | "~" | "";
  /** 0 for a resource's own attributes. */
  readonly depth: number;
  /** Leading spaces matter. Empty on a line that is only a note. */
  readonly text: string;
  /** Shown after `# `: "forces replacement", "(3 unchanged attributes hidden)". */
  readonly note?: string;
}

export interface ResourceNode {
  readonly address: string;
  readonly type: string;
  readonly action: Action;
  /** True for a move or an import too. */
  readonly changed: boolean;
}

/** `from` refers to `to`. Both are addresses of the same stack's nodes. */
interface ResourceEdge {
  readonly from: string;
  readonly to: string;
}
