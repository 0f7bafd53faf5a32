// Keeps the pure suite pure: a test that starts a program belongs in a file named *.slow.test.ts.
jest.mock("child_process", () => {
  const refuse = (program) => {
    throw new Error(`A pure test started ${program}. Move it to a file named *.slow.test.ts.`);
  };
  const starters = ["spawn", "spawnSync", "exec", "execSync", "execFile", "execFileSync", "fork"];
  return {
    ...jest.requireActual("child_process"),
    ...Object.fromEntries(starters.map((name) => [name, refuse])),
  };
});
