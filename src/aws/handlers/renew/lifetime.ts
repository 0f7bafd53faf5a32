import type { X509Certificate } from "node:crypto";

type Validity = Pick<X509Certificate, "validFrom" | "validTo">;

const DAY = 86_400_000;

export function daysLeft({ validTo }: Validity, now: number): number {
  return (Date.parse(validTo) - now) / DAY;
}

/** Due with a third of its life or 30 days left, whichever is less, so that a short life isn't always due. */
export function isDue(certificate: Validity, now: number): boolean {
  const life = daysLeft(certificate, Date.parse(certificate.validFrom));
  return daysLeft(certificate, now) <= Math.min(life / 3, 30);
}
