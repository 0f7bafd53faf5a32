// Bundles the sources into dist/. Node spends longer finding and reading small files than running them.
// Files are replaced one at a time and whole, since another test run may be using them.
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");

// What every command needs before it can report a mistake in a site file. The other packages stay outside,
// and cdktf, constructs and the provider must: a user's app has to share one copy of them with us.
const INLINED = [
  "commander",
  "fastest-levenshtein",
  "ipaddr.js",
  "jsonc-parser",
  "picocolors",
  "yaml",
  "zod",
];

/** @type {import("esbuild").Plugin} */
const otherPackagesStayOutside = {
  name: "external",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^[^.]/ }, ({ path, kind }) =>
      kind === "entry-point" || INLINED.includes(path) ? undefined : { external: true },
    ),
};

/** @param {import("esbuild").BuildOptions} options */
const bundle = (options) =>
  build({ absWorkingDir: root, outdir: dist, bundle: true, ...options, write: false, metafile: true });

/** @satisfies {import("esbuild").BuildOptions} */
const forNode = {
  outbase: ".",
  platform: "node",
  target: "node20",
  plugins: [otherPackagesStayOutside],
  // jsonc-parser's main file hides its imports from a bundler.
  mainFields: ["module", "main"],
  // The same library as an ES module, which can be pruned, and which doesn't read process.env at every token.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  // Without comments the text is ASCII, which is read in a third of the time. Names stay, for stack traces.
  minifyWhitespace: true,
  lineLimit: 120,
  // What stands behind an import() still runs only when it is asked for, but is loaded with require().
  supported: { "dynamic-import": false },
};

const results = await Promise.all([
  // The command's first file, which even a Node that is too old must be able to read.
  bundle({ ...forNode, entryPoints: ["src/cli/main.ts"], external: ["./run.js"], target: "node12" }),
  bundle({
    ...forNode,
    entryPoints: [
      "src/index.ts",
      "src/cli/run.ts",
      "src/server/worker.ts",
      "src/toolkit/engine/supervisor/child.ts",
      "src/support/sources/git-child.ts",
      "src/sandbox/edge/runtime.ts",
    ],
  }),
  bundle({
    entryPoints: ["src/aws/handlers/**/main.ts"],
    outbase: "src/aws",
    entryNames: "[dir]/index",
    platform: "node",
    target: "node20",
    // Lambda's runtime has the SDK.
    external: ["@aws-sdk/*"],
    // This also drops the paths of modules, which would make the bundle depend on where it was built.
    minify: true,
    keepNames: true,
  }),
  bundle({
    entryPoints: ["src/**/client/*.ts"],
    outbase: "src",
    // Up from client/, which gives dist/mirror/portal/NAME.js.
    entryNames: "[dir]/../[name]",
    target: "es2020",
    minify: true,
  }),
]);

/** The licence of each package that a bundle holds. */
function licences() {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  return [...folders].sort().map((folder) => {
    const read = (/** @type {string} */ file) => readFileSync(join(root, folder, file), "utf8").trim();
    const { name, version, license } = JSON.parse(read("package.json"));
    const notices = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`## ${name} ${version} (${license})`, ...notices.map(read)].join("\n\n") + "\n";
  });
}

const files = [
  ...results.flatMap(({ outputFiles }) => outputFiles),
  { path: join(dist, "THIRD-PARTY-LICENSES.txt"), text: licences().join("\n") },
];

for (const { path, text } of files) {
  if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  renameSync(draft, path);
}

const built = new Set(files.map(({ path }) => path));
for (const name of readdirSync(dist, { recursive: true, encoding: "utf8" })) {
  if (name.endsWith(".js") && !built.has(join(dist, name))) rmSync(join(dist, name), { force: true });
}
