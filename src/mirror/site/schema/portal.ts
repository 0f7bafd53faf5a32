import * as z from "zod";
import { flag, listOf, matching, scalar, text } from "./values";

const contact = scalar("email or web address", (value, reject) =>
  /^[^\s@:,<>]+@[\w-]+(\.[\w-]+)+$/.test(value) || (/^https?:\/\/\S+$/i.test(value) && URL.canParse(value))
    ? value
    : reject("is not a contact", "Write it like ops@example.org or https://example.org/contact."),
);

export const portal = z.strictObject({
  title: text.optional().describe("The name on every page. Without it, the site's."),
  logo: text.optional().describe("An SVG or PNG file in the site's folder."),
  contact: contact.optional().describe("Where users report a problem."),
  news: text
    .optional()
    .describe("A folder of Markdown files named `YYYY-MM-DD-title.md`, in the site's folder."),
});

/** What the portal and the probe need to know of a mirror. */
export const presentation = {
  description: text.optional().describe("One line for the portal. The catalogue has one for its mirrors."),
  releases: listOf(matching("release", /^[\w][\w.+-]*$/, "trixie"))
    .prefault([])
    .describe("What the help page's picker offers, newest first. The probe checks the first."),
  path: matching(
    "path",
    /^(?!.*(^|\/)\.\.?(\/|$)|.*\{(?!release\}|arch\}))[\w.+@{}-]+(\/[\w.+@{}-]+)*\/?$/,
    "linux/debian or {release}/os/{arch}",
  )
    .optional()
    .describe(
      "Where the repository starts, if not at the top of the mirror. It may hold `{release}` and `{arch}`.",
    ),
  probe: flag.prefault("true").describe("Whether the probe checks the mirror."),
};
