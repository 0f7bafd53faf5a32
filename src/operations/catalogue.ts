import { ON_DEMAND_CATALOGUE, type CatalogueListing, listCatalogue } from "../mirror/kinds/catalogue";
import { UserError } from "../support/errors";
import { didYouMean } from "../support/suggest";

/** Lists the well-known mirrors. `filter` is part of a name or a title, or a kind. */
export function catalogue({ filter }: { readonly filter?: string }): { mirrors: CatalogueListing[] } {
  const mirrors = listCatalogue(filter);
  if (filter === undefined || mirrors.length > 0) return { mirrors };
  throw new UserError("not-found", {
    message: `Nothing in the catalogue matches ${JSON.stringify(filter)}.`,
    fix: didYouMean(filter, ON_DEMAND_CATALOGUE.keys()) ?? "Leave out the filter to see everything.",
  });
}
