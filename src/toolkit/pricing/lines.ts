import type { Price, Source } from "./prices";

/** One row of the bill, for a month. `null` is unknown, which is never the same as zero. */
export interface Line {
  readonly item: string;
  readonly stack?: string;
  readonly address?: string;
  readonly quantity: number | null;
  readonly unit: string;
  readonly unitPrice: number | null;
  readonly amount: number | null;
  readonly source: Source | null;
  /** The quantity rests on an assumption about use. */
  readonly assumed?: true;
  /** A CloudFront flat-rate plan would pay for it. */
  readonly inFlatRate?: true;
}

export interface Sum {
  readonly amount: number;
  /** Some line is unknown, so the true sum may be higher. */
  readonly atLeast: boolean;
}

export const ASSUMED = { assumed: true } as const;
export const IN_FLAT_RATE = { inFlatRate: true } as const;

export const cents = (dollars: number): number => Math.round(dollars * 100) / 100 + 0;

/** An unknown quantity is `NaN`, which stays unknown through any arithmetic. */
export function line(
  item: string,
  quantity: number,
  unit: string,
  price: Price | undefined,
  marks: Pick<Line, "assumed" | "inFlatRate"> = {},
): Line {
  const isKnown = Number.isFinite(quantity);
  return {
    item,
    quantity: isKnown ? Number(quantity.toFixed(4)) : null,
    unit,
    unitPrice: price?.dollars ?? null,
    amount: isKnown && price ? cents(quantity * price.dollars) : null,
    source: price?.source ?? null,
    ...marks,
  };
}

export const withoutPrice = (row: Line): Line => ({ ...row, unitPrice: null, amount: null, source: null });

export function sum(lines: readonly Line[]): Sum {
  return {
    amount: cents(lines.reduce((total, { amount }) => total + (amount ?? 0), 0)),
    atLeast: lines.some(({ amount }) => amount === null),
  };
}

export function describeSum({ amount, atLeast }: Sum): string {
  if (!atLeast) return dollars(amount);
  return amount === 0 ? "unknown" : `at least ${dollars(amount)}`;
}

export function dollars(amount: number): string {
  return amount.toLocaleString("en-US", { style: "currency", currency: "USD" });
}
