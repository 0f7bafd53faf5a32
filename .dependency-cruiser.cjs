// From the bottom up. A layer may reach those below it, and never one above, not even through other files.
const LAYERS = [
  ["src/support/"],
  ["src/toolkit/"],
  ["src/mirror/"],
  ["src/aws/", "stacks/"],
  ["src/sandbox/"],
  ["src/operations/"],
  ["src/server/"],
  ["src/cli/"],
  ["src/index.ts"],
  ["main.ts", "scripts/"],
];

const FRONT_ENDS = ["src/cli/", "src/server/"];
const CDKTF = ["node_modules/cdktf/", "node_modules/@cdktf/provider-", "node_modules/constructs/"];

/** @param {string[]} prefixes */
const under = (prefixes) => prefixes.map((prefix) => `^${prefix.replaceAll(".", "\\.")}`);

module.exports = {
  forbidden: [
    ...LAYERS.slice(0, -1).map((layer, index) => ({
      name: "imports-run-downwards",
      from: { path: under(layer) },
      to: { path: under(LAYERS.slice(index + 1).flat()), reachable: true },
    })),
    { name: "every-part-has-a-layer", from: {}, to: { path: "^src/", pathNot: under(LAYERS.flat()) } },
    { name: "no-cycles", from: {}, to: { circular: true } },
    {
      name: "front-ends-call-operations",
      from: { path: under(FRONT_ENDS) },
      to: {
        path: under(["src/", "stacks/"]),
        pathNot: under([...FRONT_ENDS, "src/operations/", "src/support/"]),
      },
    },
    {
      name: "only-aws-and-stacks-import-cdktf",
      from: { path: "^src/", pathNot: "^src/aws/" },
      to: { path: under(CDKTF) },
    },
    {
      name: "shipped-code-needs-no-dev-package",
      // Handlers and the server's page ship as bundles.
      from: {
        path: under(["src/", "stacks/", "main.ts"]),
        pathNot: under(["src/aws/handlers/", "src/server/client/"]),
      },
      // A peer is a dev package too, and the user installs it.
      to: { dependencyTypes: ["npm-dev", "npm-no-pkg"], dependencyTypesNot: ["type-only", "npm-peer"] },
    },
    {
      name: "status-runs-in-browsers",
      from: {
        path: under(["src/mirror/status/", "src/mirror/tunasync/status.ts", "src/support/try-json.ts"]),
      },
      to: { dependencyTypes: ["core"] },
    },
    { name: "imports-resolve", from: {}, to: { couldNotResolve: true } },
  ].map((rule) => ({ severity: "error", ...rule })),
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["require", "import", "node", "default"],
    },
  },
};
