const shared = {
  testEnvironment: "node",
  transform: {
    "\\.tsx?$": [
      "@swc/jest",
      { jsc: { target: "es2022", transform: { react: { runtime: "automatic", importSource: "preact" } } } },
    ],
  },
  modulePathIgnorePatterns: ["<rootDir>/dist/", "<rootDir>/cdktf.out/"],
};
const withPrograms = { ...shared, globalSetup: "<rootDir>/__tests__/helpers/with-programs.ts" };

export default {
  // A guard against hangs, not a speed target: many tests wait for real programs.
  testTimeout: 900_000,
  maxWorkers: "100%",
  testSequencer: "<rootDir>/__tests__/helpers/sequencer.mjs",
  projects: [
    {
      ...shared,
      displayName: "pure",
      testMatch: ["<rootDir>/__tests__/**/*.test.ts"],
      testPathIgnorePatterns: ["<rootDir>/__tests__/e2e/", "\\.slow\\.test\\.ts$"],
      globalSetup: "<rootDir>/__tests__/helpers/build.ts",
      setupFiles: ["<rootDir>/__tests__/helpers/no-programs.ts"],
    },
    { ...withPrograms, displayName: "slow", testMatch: ["<rootDir>/__tests__/**/*.slow.test.ts"] },
    { ...withPrograms, displayName: "e2e", testMatch: ["<rootDir>/__tests__/e2e/**/*.test.ts"] },
  ],
};
