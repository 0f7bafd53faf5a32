import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { type Position, type Problem, UserError } from "../../../support/errors";
import { LIMITS } from "../limits";
import type { Portal, Settings } from "../model";
import { quote } from "../../../support/secrets/names";
import { fileInside, pathInside, readInside, readNamed } from "./shipped";
import { nearest, type Tree } from "../yaml/tree";

const NEWS_FILE = /^(?<date>\d{4}-\d\d-\d\d)-[\w.-]+\.md$/;

/** The portal's settings, with the logo and the news read from beside the file that names them. */
export function readPortal(
  site: string,
  given: Settings["portal"],
  stage: Tree,
  problems: Problem[],
): Portal {
  const read = <T>(key: "logo" | "news", reader: (at: Position, path: string) => T): T | undefined => {
    const written = given[key];
    if (written === undefined) return undefined;
    const { at } = nearest(stage, ["portal", key]);
    return readNamed(written, at, problems, (path) => reader(at, path));
  };
  return {
    title: given.title ?? site,
    contact: given.contact,
    logo: read("logo", readLogo),
    news: read("news", readNews) ?? [],
  };
}

function readLogo(at: Position, path: string): Portal["logo"] {
  const bytes = readFileSync(fileInside(at, path));
  const base64 = bytes.toString("base64");
  if (bytes.toString("latin1", 1, 4) === "PNG") return { type: "png", base64 };
  if (bytes.includes("<svg")) return { type: "svg", base64 };
  throw new UserError("invalid-site", {
    message: "This is neither SVG nor PNG.",
    fix: "Convert it to one of them.",
  });
}

function readNews(at: Position, path: string): Portal["news"] {
  const names = readdirSync(pathInside(at, path, "folder")).filter((name) => /^[^.].*\.md$/i.test(name));
  if (names.length > LIMITS.news) {
    throw new UserError("too-large", {
      message: `It holds more than ${LIMITS.news} posts.`,
      fix: "Move the oldest away.",
    });
  }
  return names
    .sort()
    .reverse()
    .map((name) => {
      const date = NEWS_FILE.exec(name)?.groups?.date ?? "";
      // Date would take 30 February for 2 March.
      if (!new Date(date).toJSON()?.startsWith(date)) {
        throw new UserError("invalid-site", {
          message: `${quote(name)} doesn't start with a date.`,
          fix: "Name it like 2026-01-31-title.md.",
        });
      }
      return {
        slug: name.slice(0, -".md".length),
        date,
        markdown: readInside(at, posix.join(path, name)),
      };
    });
}
