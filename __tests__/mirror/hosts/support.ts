import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { parse } from "yaml";
import { renderManager, renderServer, renderWorker } from "../../../src/mirror/hosts";
import { mirror as mirrorSchema } from "../../../src/mirror/site/schema/mirror";
import { deployedJson } from "../../helpers/hosts";

const hosts = { instanceType: "t4g.small", architecture: "arm64", disk: 20e9 };
const defaults = {
  ...mirrorSchema.parse({ kind: "files", upstream: "rsync://rsync.example.org/a/", every: "1h" }),
  shipped: {},
};

export function mirror(name, overrides = {}) {
  const upstream = `rsync://rsync.example.org/${name}/`;
  return { ...defaults, name, upstream, method: overrides.command ? "command" : "rsync", ...overrides };
}

export function stage({ count = 1, concurrent = 4, ...overrides } = {}) {
  return {
    site: "example",
    name: "dev",
    region: "eu-central-1",
    portal: { title: "example", news: [] },
    mirrors: [mirror("debian", { kind: ["apt"] }), mirror("tools")],
    manager: hosts,
    workers: { ...hosts, count, concurrent },
    servers: { ...hosts, processes: 2 },
    firewall: { rateLimit: 10_000 },
    tunasync: { version: "v0.9.3", sha256: {} },
    ...overrides,
  };
}

export const wiring = {
  group: "example-dev-group",
  configBucket: "example-dev-config",
  configPrefix: "role/",
  logGroup: "/example/dev/hosts",
  fileSystemId: "fs-0123456789abcdef0",
  revision: "0123456789ab",
  toolsAccessPointId: "fsap-0000000000000000a",
  mirrorsAccessPointId: "fsap-0000000000000000b",
  packageBucket: "example-dev-packages",
  databaseHost: "database.example.org",
  managerHost: "manager.example.org",
};

export const roles = {
  manager: (from = stage(), wires = wiring) =>
    renderManager(from, { ...wires, deployed: deployedJson(from) }),
  worker: (from = stage(), wires = wiring) => renderWorker(from, 1, wires),
  server: (from = stage(), wires = wiring) => renderServer(from, wires),
};

export const SEED = 20261225;

const SYNTAX = [
  "'",
  '"',
  "\\",
  "`id`",
  "$(id)",
  "$uri",
  "${x}",
  "%{x}",
  "{{region}}",
  "!",
  "~",
  "*",
  "#",
  ";",
  "}",
];
const LAYOUT = [
  " ",
  "\t",
  "\n",
  "\r\n",
  "\n--mirrorform-part--\n",
  '"""',
  "\n[global]\n",
  ": ",
  "&<",
  "é",
  "\u2028",
];

/** Text made of what means something in the languages that hosts read. */
export const awkwardText = fc.string({
  unit: fc.oneof(
    fc.constantFrom(...SYNTAX, ...LAYOUT),
    fc.string({ unit: "binary", minLength: 1, maxLength: 1 }).filter((character) => character !== "\0"),
    fc.string({ unit: "binary-ascii", maxLength: 3 }).filter((text) => !text.includes("\0")),
  ),
});

// The parser and the calls that cloud-init uses.
const SPLIT_MIME = `
import email, json, sys
def parts(text):
    message = email.message_from_string(text)
    assert not message.defects
    return [[p.get_content_type(), p.get_payload(decode=True).decode()] for p in message.get_payload()]
json.dump([parts(text) for text in json.load(sys.stdin.buffer)], sys.stdout)
`;

/** What cloud-init would find in each host's user data. Nothing in it is run. */
export function unpack(...rendered) {
  const input = JSON.stringify(rendered.map((host) => host.userData));
  return JSON.parse(execFileSync("python", ["-c", SPLIT_MIME], { input, maxBuffer: 1e8 })).map((parts) => ({
    types: parts.map(([type]) => type),
    files: Object.fromEntries(
      parse(parts[0][1], { version: "1.1" }).write_files.map((file) => [file.path, file]),
    ),
    boot: parts[1][1],
  }));
}

/** The arguments that bash makes of the words. */
export function bashArguments(words) {
  const input = `printf '%s\\0' ${words.join(" ")}`;
  return execFileSync("bash", { input, encoding: "utf8" }).split("\0").slice(0, -1);
}
