import { once } from "node:events";
import { request } from "node:http";
import { KINDS } from "../../../src/mirror/kinds";
import { lifetimeOf, LIFETIMES } from "../../../src/mirror/kinds/caching";
import { startPreview } from "../../../src/operations/preview/preview";
import { folderWith } from "../../helpers/folders";
import { mirror, stage } from "../hosts/support";
import { LABELLED, labelOf, SPELLINGS } from "../kinds/cases";

/** The max-age with which real nginx serves each case. `file` is what `path` names, if that is spelled otherwise. */
async function askNginx(cases: { kinds; path: string; file?: string }[]) {
  // Each set of kinds gets a mirror of its own, whose name starts as the case's does.
  const sets = [...new Set(cases.map(({ kinds }) => kinds.join()))];
  const renamed = cases.map(({ kinds, path, file = path }) => {
    const rename = (text) => text.replace(/[^/]+/, `$&-${sets.indexOf(kinds.join())}`);
    return { kinds, path: rename(path), file: rename(file) };
  });
  const mirrors = new Map(renamed.map(({ kinds, file }) => [file.split("/")[1], kinds]));
  const preview = await startPreview(
    stage({ mirrors: [...mirrors].map(([name, kind]) => mirror(name, { kind })) }),
    {
      root: folderWith(Object.fromEntries(renamed.map(({ file }) => [file, "x"]))),
    },
  );
  try {
    const seconds = [];
    for (const { path } of renamed) {
      // Not fetch, which would tidy the path.
      const [response] = await once(request(preview.url, { method: "HEAD", path }).end(), "response");
      response.resume();
      expect([path, response.statusCode]).toEqual([path, 200]);
      seconds.push(Number(/^public, max-age=(\d+)$/.exec(response.headers["cache-control"])[1]));
    }
    return seconds;
  } finally {
    await preview.stop();
  }
}

test("nginx caches every path as its label says", async () => {
  const seconds = await askNginx(LABELLED);
  expect(LABELLED.filter(({ label }, index) => labelOf(seconds[index]) !== label)).toEqual([]);
});

test("nginx gives each path the lifetime that TypeScript does, in any case and for any mix of kinds", async () => {
  const cases = [
    ...SPELLINGS.map(([kinds, path, , file]) => ({ kinds, path, file })),
    ...LABELLED.flatMap(({ kinds, path }) => [
      { kinds, path },
      { kinds: KINDS, path },
      { kinds, path: path.replace(/(?<=.\/.*)\b[a-z]+(?=.*\/)/g, (word) => word.toUpperCase()) },
      { kinds, path: path.replace(/[+~:._]/g, (each) => `%${each.charCodeAt(0).toString(16)}`), file: path },
    ]),
  ];
  const seconds = await askNginx(cases);
  expect(
    cases.filter(({ kinds, path }, index) => LIFETIMES[lifetimeOf(kinds, path)] !== seconds[index]),
  ).toEqual([]);
});
