// The variables of a mirror's module. Every stack declares all, and the export drops those that a stack doesn't use.
import { RESERVED_START } from "../base/names";
import type { Stage } from "../../mirror/site/model";
import { STAND_INS } from "../../mirror/site/portable";
import { mirrorsVariable, takesMirrors } from "./mirrors";

type Section = Readonly<Record<string, unknown>>;

const DNS_NAME = String.raw`^([a-z0-9]([a-z0-9-]*[a-z0-9])?\\.)+[a-z][a-z0-9-]*[a-z0-9]$`;
/** The outputs from which our plan report tells what happens to each mirror, by stack. A module has no such report. */
const FOR_THE_REPORT = new Map([
  ["storage", "on_demand_mirrors"],
  ["sync", "mirrors"],
  ["delivery", "access"],
]);

const rule = (condition: string, message: string): Section => ({
  condition: `\${${condition}}`,
  error_message: message,
});

const name = {
  description: "Starts the name of every resource. A new name means new, empty buckets.",
  type: "string",
  nullable: false,
  validation: [
    rule(
      `can(regex("^[a-z][a-z0-9]*(-[a-z0-9]+)*$", var.name)) && length(var.name) <= ${STAND_INS.name.length}`,
      `Use up to ${STAND_INS.name.length} lowercase letters, digits and single hyphens, starting with a letter.`,
    ),
    rule(
      `!can(regex("${RESERVED_START.source}|^internal-", "\${var.name}-"))`,
      "AWS keeps the names that start with sg, sthree, amzn or internal. Choose another.",
    ),
  ],
};

const alertEmails = {
  description: "Who is told when something goes wrong. Each address must confirm its subscription.",
  type: "list(string)",
  default: [],
  nullable: false,
};

const domainRule = rule(
  `var.domain == null || can(regex("${DNS_NAME}", var.domain))`,
  "Write a name in lowercase, with no scheme or final dot, such as mirror.example.org.",
);
const zoneRule = rule(
  'var.zone == null || try(endswith(".${var.domain}", ".${trimsuffix(var.zone, ".")}"), false)',
  "Give a domain that lies in this zone, such as mirror.example.org in example.org.",
);

const optionalDomain = {
  domain: {
    description: "The name that the mirror is served under. Null uses CloudFront's own.",
    type: "string",
    default: null,
    validation: [
      domainRule,
      rule(
        "var.domain == null || var.zone != null || var.certificate_arn != null",
        "A domain needs a zone, or a certificate_arn.",
      ),
    ],
  },
  zone: {
    description:
      "The name of the domain's public Route 53 zone, which gets its records. Null leaves them to you: see the output dns_records.",
    type: "string",
    default: null,
  },
  certificate_arn: {
    description: "An ACM certificate for the domain, in us-east-1. Null makes one, through the zone.",
    type: "string",
    default: null,
    validation: [
      rule(
        'var.certificate_arn == null || can(regex("^arn:[^:]+:acm:us-east-1:", var.certificate_arn))',
        "CloudFront takes only a certificate of ACM in us-east-1.",
      ),
    ],
  },
};

const requiredDomain = {
  domain: {
    description: "The name that the mirror is served under.",
    type: "string",
    nullable: false,
    validation: [domainRule],
  },
  zone: { description: "The name of the domain's public Route 53 zone.", type: "string", nullable: false },
  iam_certificate_id: {
    description: "The domain's first certificate, uploaded to IAM under /cloudfront/.",
    type: "string",
    nullable: false,
  },
};

const EXPRESSIONS: readonly (readonly [standIn: string, expression: string])[] = [
  [STAND_INS.name, "var.name"],
  [STAND_INS.name.replaceAll("-", "_"), String.raw`replace(var.name, \"-\", \"_\")`],
  [STAND_INS.domain, "var.domain"],
  [STAND_INS.zone, "var.zone"],
  [STAND_INS.iamCertificateId, "var.iam_certificate_id"],
];

/** Returns a portable stack's JSON with its variables, each in the place of its stand-in. */
export function withVariables<Json extends Readonly<Record<string, Section | undefined>>>(
  stage: Stage,
  part: string,
  json: Json,
): Json {
  const text = EXPRESSIONS.reduce(
    (all, [standIn, expression]) => all.replaceAll(standIn, () => `\${${expression}}`),
    JSON.stringify(json),
  );
  const config = JSON.parse(text) as Json;
  const { domain, ...others } = stage.domain ? requiredDomain : optionalDomain;
  return {
    ...config,
    // The export finds the stack behind each read of remote state by these, and drops both.
    terraform: json.terraform,
    data: json.data && { ...config.data, terraform_remote_state: json.data.terraform_remote_state },
    variable: {
      name,
      // On the domain, since a validation may not refer to a variable whose own refers back.
      domain: { ...domain, validation: [...domain.validation, zoneRule] },
      ...others,
      alert_emails: alertEmails,
      ...(takesMirrors(stage) && { mirrors: mirrorsVariable(stage) }),
      ...config.variable,
    },
    output:
      config.output &&
      Object.fromEntries(Object.entries(config.output).filter(([key]) => key !== FOR_THE_REPORT.get(part))),
  };
}
