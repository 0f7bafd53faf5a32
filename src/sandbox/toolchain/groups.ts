import { AWS_PROVIDER } from "../../support/versions";

/** Programs that are installed together, into one conda prefix. */
export interface Group {
  /** Packages from conda-forge, each with its version. */
  readonly packages: readonly string[];
  /** What goes on PATH. The rest of the prefix (its own openssl, tput and so on) stays out of sight. */
  readonly programs: readonly string[];
  /** A command that must succeed, where finding the programs on PATH doesn't prove that they will do. */
  readonly probe?: readonly [string, ...string[]];
  /** What to tell a user who has no conda, where the names of the missing programs don't say it. */
  readonly byHand?: string;
}

export const GROUPS = {
  terraform: { packages: ["terraform=1.15.5"], programs: ["terraform"] },
  opentofu: { packages: ["opentofu=1.11.5"], programs: ["tofu"] },
  // Comes with either of the two above. The version is the one that @cdktf/provider-aws was generated from.
  providers: { packages: [`terraform-provider-aws=${AWS_PROVIDER}`], programs: [] },
  "kubernetes-provider": { packages: ["terraform-provider-kubernetes=3.1.0"], programs: [] },
  "file-providers": {
    packages: ["terraform-provider-archive=2.8.0", "terraform-provider-local=2.9.0"],
    programs: [],
  },
  kubernetes: { packages: ["kubernetes-server=1.34.3", "etcd=3.4.16"], programs: ["kube-apiserver", "etcd"] },
  emulator: {
    packages: ["python=3.12", "moto=5.1.22"],
    programs: ["python"],
    probe: ["python", "-c", "import moto.server"],
    byHand: "python with moto (in an active virtual environment: pip install 'moto[server]==5.1.22')",
  },
  servers: { packages: ["nginx=1.31.1", "rsync=3.4.4"], programs: ["nginx", "rsync"] },
  wrk: { packages: ["wrk=4.2.0"], programs: ["wrk"] },
  node: { packages: ["nodejs=22.22.3"], programs: ["node"] },
  conftest: { packages: ["conftest=0.68.0"], programs: ["conftest"] },
  actionlint: { packages: ["actionlint=1.7.12"], programs: ["actionlint"] },
  gh: { packages: ["gh=2.102.0"], programs: ["gh"] },
  awscli: { packages: ["awscli=2.36.47", "python=3.12"], programs: ["aws"] },
  checkov: { packages: ["checkov=3.2.489", "python=3.12"], programs: ["checkov"] },
  "package-managers": {
    packages: [
      "uv=0.12.21",
      "rust=1.96.0",
      "go-nocgo=1.26.3",
      "pnpm=10.33.0",
      "yarn=4.13.0",
      "nodejs=22.22.3",
      "micromamba=2.9.0",
    ],
    programs: ["uv", "cargo", "rustc", "go", "pnpm", "yarn", "micromamba"],
  },
  linters: {
    packages: ["tflint=0.62.1", "shellcheck=0.11.0", "ruff=0.16.9", "mypy=1.20.0", "python=3.12"],
    programs: ["tflint", "shellcheck", "ruff", "mypy"],
  },
} as const satisfies Record<string, Group>;

export type GroupName = keyof typeof GROUPS;

/** The providers that are pinned, by source, and the group that brings each. */
export const PROVIDER_GROUPS: ReadonlyMap<string, GroupName> = new Map([
  ["hashicorp/aws", "providers"],
  ["hashicorp/kubernetes", "kubernetes-provider"],
]);
