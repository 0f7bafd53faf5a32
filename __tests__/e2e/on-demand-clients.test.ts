// Real clients, by their help pages, through a preview whose upstream is slower than one request may wait.
import { setTimeout as sleep } from "node:timers/promises";
import { SECONDS } from "../../src/mirror/on-demand/limits";
import { folderWith } from "../helpers/folders";
import { previewProcess } from "../helpers/preview";
import { CLIENTS, LARGE, publishRegistries } from "../helpers/repositories/registries";
import { httpUpstream } from "../helpers/repositories/upstream";
import { siteFile } from "../helpers/stacks";

const outcomes = new Map();
let upstream;

// All at once, since each spends most of its time waiting.
beforeAll(async () => {
  const root = folderWith();
  upstream = await httpUpstream(root);
  const { mirrors, install } = await publishRegistries(root, upstream.url);
  upstream.intercept = (path) => LARGE.test(path) && sleep((SECONDS.wait + 4) * 1000, false);
  const site = siteFile({ access: "public", mirrors });
  // A store each, or only the first client of a kind would have to wait.
  const tried = Object.keys(CLIENTS).map(async (client) => {
    const preview = await previewProcess(site, folderWith());
    outcomes.set(
      client,
      await install(preview.url, client)
        .catch((error) => error)
        .finally(preview.stop),
    );
  });
  await Promise.all(tried);
});

test.each(Object.keys(CLIENTS))("%s follows the redirects that keep it waiting, and installs", (client) => {
  expect([outcomes.has(client), outcomes.get(client)?.message]).toEqual([true, undefined]);
});

test("each made its mirror download the package once", () => {
  expect(upstream.requests.filter(({ path }) => LARGE.test(path))).toHaveLength(Object.keys(CLIENTS).length);
});

test("micromamba took the compressed index", () => {
  expect(
    ["repodata.json.zst", "repodata.json"].map((name) => upstream.asked(`conda-forge/noarch/${name}`)),
  ).toEqual([1, 0]);
});
