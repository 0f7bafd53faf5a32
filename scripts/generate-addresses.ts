// Adds new addresses to the list. It never takes one out.
import { writeAtomic } from "../src/support/files";
import { reportErrors } from "../src/support/report";
import { currentAddresses, LIST, listedAddresses } from "./addresses";

const HEADER = `# Terraform addresses are public API. A test fails when one of these vanishes without a moved or removed block.
# \`npm run generate\` adds new ones.
`;

reportErrors(async () => {
  const all = new Set([...listedAddresses(), ...(await currentAddresses()).present]);
  writeAtomic(LIST, `${HEADER}${[...all].sort().join("\n")}\n`);
});
