import { folderWith } from "./folders";

/** A project whose CDKTF app is `code`, which has `app` and cdktf's exports at hand. */
export function cdktfApp(code: string, files = {}, settings = {}) {
  return folderWith({
    "cdktf.json": JSON.stringify({
      language: "typescript",
      app: "node app.js",
      sendCrashReports: "false",
      projectId: "test",
      ...settings,
    }),
    "app.js": `
      const cdktf = require(${JSON.stringify(require.resolve("cdktf"))});
      const app = new cdktf.App();
      with (cdktf) { ${code} }
      app.synth();`,
    ...files,
  });
}
