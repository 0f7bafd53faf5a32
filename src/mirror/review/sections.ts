// The mirror's sections of a report. The server's page also runs this, in a browser, on stored reports.
import { cents, dollars } from "../../toolkit/pricing/lines";
import { PRICE_LIST } from "../../toolkit/pricing/prices";
import type { AppSections, Review } from "../../toolkit/review/model";

/** What keeping a mirror that the plan adds will cost, in dollars a month. `null` is unknown. */
export interface NewStorage {
  readonly mirror: string;
  readonly gib: number | null;
  /** Of a GiB, before any file has moved to a cheaper class. */
  readonly price: number | null;
  readonly atFirst: number | null;
  /** Once unread files have moved to a cheaper class, if they do. `mirrorform cost` counts this. */
  readonly later: number | null;
}

/** A review with what `reviewMirror` adds to it: the fields of the JSON report. */
export interface MirrorReview extends Review {
  /** Absent when no mirror is added. */
  readonly storage?: readonly NewStorage[];
}

export function mirrorSections({ storage = [] }: MirrorReview): AppSections {
  return {
    effectsTitle: "Effect on the mirror",
    costsTitle: "Storage of new mirrors",
    costs: storage.map((each) => `${each.mirror}: ${describeStorage(each)}`),
  };
}

/** Prices such as S3's have a third digit. */
export const perGib = (price: number): string =>
  `${price === cents(price) ? dollars(price) : `$${price}`} a GiB`;

function describeStorage({ gib, price, atFirst, later }: NewStorage): string {
  const size =
    gib === null ? "an unknown size" : `${Number(gib.toFixed(gib < 10 ? 2 : 0)).toLocaleString("en-US")} GiB`;
  if (price === null) return `${size}, billed each month at a price that is unknown for this region`;
  const rate = `${perGib(price)} in ${PRICE_LIST.region}`;
  if (atFirst === null) return `${size}, each month at ${rate}. Give the mirror a size to see the sum`;
  const fall =
    later !== null && later < atFirst
      ? `, and about ${dollars(later)} once unread files have moved to Infrequent Access`
      : "";
  return `${dollars(atFirst)} a month for ${size} at ${rate}${fall}`;
}
