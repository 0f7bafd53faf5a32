import type { X509Certificate } from "node:crypto";
import { CloudWatch } from "@aws-sdk/client-cloudwatch";
import { order } from "./acme";
import {
  deleteUnlessUsed,
  listCertificates,
  readCertificate,
  type Stored,
  uploadCertificate,
} from "./certificates";
import { certificateInUse, useCertificate } from "./distribution";
import { daysLeft, isDue } from "./lifetime";
import { CERTIFICATE_PREFIX, DAYS_LEFT_METRIC, type RenewalEnvironment } from "./settings";

const cloudwatch = new CloudWatch();

/** Keeps the distribution's IAM certificate valid. Each run starts from what AWS holds, so any may die. */
export async function handler(): Promise<{ outcome: "valid" | "resumed" | "renewed"; daysLeft: number }> {
  const settings = process.env as RenewalEnvironment;
  const inUse = await certificateInUse(settings.DISTRIBUTION_ID);
  const all = await listCertificates();
  const present = all.find(({ id }) => id === inUse.id);
  if (!present)
    throw new Error(
      `The distribution ${settings.DISTRIBUTION_ID} uses no IAM certificate under /cloudfront/.`,
    );
  const ownOthers = all.filter(
    ({ id, path, name }) =>
      id !== present.id && path === settings.CERTIFICATE_PATH && name.startsWith(CERTIFICATE_PREFIX),
  );

  const certificate = await readCertificate(present);
  // First, so that the alarm counts down while renewals fail.
  const left = await publishDaysLeft(certificate, settings);
  if (!isDue(certificate, Date.now())) {
    if (inUse.deployed) for (const each of ownOthers) await deleteUnlessUsed(each);
    return { outcome: "valid", daysLeft: left };
  }

  const spare = await findSpare(ownOthers, settings.DOMAIN);
  const next = spare ?? (await uploadCertificate(await order(settings), settings.CERTIFICATE_PATH));
  await useCertificate(settings.DISTRIBUTION_ID, next.id);
  console.log(`Replaced the certificate ${present.name} with ${next.name}.`);
  return {
    outcome: spare ? "resumed" : "renewed",
    daysLeft: await publishDaysLeft(await readCertificate(next), settings),
  };
}

/** A certificate that an earlier run uploaded but did not put to use. Authorities ration orders. */
async function findSpare(candidates: readonly Stored[], domain: string): Promise<Stored | undefined> {
  for (const candidate of candidates) {
    const certificate = await readCertificate(candidate);
    if (certificate.checkHost(domain) && !isDue(certificate, Date.now())) return candidate;
  }
  return undefined;
}

async function publishDaysLeft(certificate: X509Certificate, settings: RenewalEnvironment): Promise<number> {
  const Value = daysLeft(certificate, Date.now());
  await cloudwatch.putMetricData({
    Namespace: settings.METRIC_NAMESPACE,
    MetricData: [
      { MetricName: DAYS_LEFT_METRIC, Dimensions: [{ Name: "Domain", Value: settings.DOMAIN }], Value },
    ],
  });
  return Value;
}
