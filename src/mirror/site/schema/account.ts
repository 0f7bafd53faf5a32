import * as z from "zod";
import { matching, oneOf, scalar } from "./values";

// prettier-ignore
const REGIONS = [
  "us-east-1", "us-east-2", "us-west-1", "us-west-2", "ca-central-1", "ca-west-1", "mx-central-1", "sa-east-1",
  "eu-central-1", "eu-central-2", "eu-north-1", "eu-south-1", "eu-south-2", "eu-west-1", "eu-west-2", "eu-west-3",
  "af-south-1", "il-central-1", "me-central-1", "me-south-1",
  "ap-east-1", "ap-east-2", "ap-northeast-1", "ap-northeast-2", "ap-northeast-3", "ap-south-1", "ap-south-2",
  "ap-southeast-1", "ap-southeast-2", "ap-southeast-3", "ap-southeast-4", "ap-southeast-5", "ap-southeast-6",
  "ap-southeast-7", "cn-north-1", "cn-northwest-1",
];

/** Leaves room below AWS's 50 for the tags that mirrorform and Auto Scaling add. */
export const MAX_TAGS = 40;
const TAG_TEXT = /^[\p{L}\p{Z}\p{N}_.:/=+@-]*$/u;
const TAG_FIX = "letters, digits, spaces and _ . : / = + - @";

export const region = oneOf("region", REGIONS);

export const account = scalar("account id", (text, reject) =>
  /^\d{4}[- ]?\d{4}[- ]?\d{4}$/.test(text)
    ? text.replace(/\D/g, "")
    : reject("is not an AWS account id", "Write all 12 digits, with any leading zeros."),
).meta({ type: ["string", "integer"] });

export const role = matching(
  "IAM role",
  /^(arn:aws[a-z-]*:iam::\d{12}:role\/)?([\w+=,.@-]+\/)*[\w+=,.@-]{1,64}$/,
  "deployer, or as an ARN",
);

export const tagKey = scalar("tag key", (text, reject) => {
  if (/^(aws|mirrorform):/i.test(text))
    return reject("has a reserved prefix", "Start it with neither aws: nor mirrorform:.");
  return text !== "" && text.length <= 128 && TAG_TEXT.test(text)
    ? text
    : reject("is not a valid tag key", `Use 1 to 128 ${TAG_FIX}.`);
});

const tagValue = scalar("text", (text, reject) =>
  text.length <= 256 && TAG_TEXT.test(text)
    ? text
    : reject("is not a valid tag value", `Use up to 256 ${TAG_FIX}.`),
).meta({ type: ["string", "number", "boolean"] });

export const tags = z
  .record(tagKey, tagValue)
  .transform((given) => Object.fromEntries(Object.entries(given).sort(([a], [b]) => (a < b ? -1 : 1))))
  .meta({ title: "mapping" });
