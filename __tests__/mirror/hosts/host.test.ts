import { parse } from "smol-toml";
import { render } from "../../../src/mirror/hosts/template";
import { mirror, roles, stage, wiring } from "./support";

const configOf = (...mirrors) => roles.worker(stage({ mirrors })).config["worker.conf"];

test("a worker with no mirrors still has a whole configuration", () => {
  expect(parse(configOf())).toEqual({
    global: {
      name: "worker-1",
      mirror_dir: "/srv/mirrors",
      log_dir: "/var/log/tunasync/{{.Name}}",
      concurrent: 4,
      interval: 1440,
    },
    docker: { enable: true },
    manager: { api_base: "http://manager.example.org" },
  });
});

test("workers mount the tree to write, servers to read, and the manager not at all", () => {
  const mounts = (role) => roles[role]().userData.match(/(?<=^mount_for_good fs-\w+:\/ ).*/gm);
  const efs = (path, mode, point) => `${path} efs noresvport,tls,iam,${mode},accesspoint=${point}`;
  const tools = efs("/srv/tools", "rw", wiring.toolsAccessPointId);
  const tree = (mode) => efs("/srv/mirrors", mode, wiring.mirrorsAccessPointId);
  expect(mounts("manager")).toEqual([tools]);
  expect(mounts("worker")).toEqual([tools, tree("rw")]);
  expect(mounts("server")).toEqual([`${tree("ro")},lookupcache=positive,acdirmin=1,acdirmax=1`]);
});

test("the manager keeps its state in the database, over TLS", () => {
  expect(parse(roles.manager().config["manager.conf"])).toEqual({
    server: { addr: "0.0.0.0", port: 14242 },
    files: { db_type: "redis", db_file: "rediss://database.example.org:6379/0" },
  });
});

test("a setting that is read only at start replaces the instance", () => {
  const differs = (role, ...change) => roles[role](...change).userData !== roles[role]().userData;
  expect(differs("worker", stage(), { ...wiring, revision: "other" })).toBe(true);
  expect(differs("worker", stage({ tunasync: { version: "v0.10.0", sha256: {} } }))).toBe(true);
  expect(differs("worker", stage(), { ...wiring, managerHost: "other.example.org" })).toBe(true);
  expect(differs("manager", stage(), { ...wiring, databaseHost: "other.example.org" })).toBe(true);
});

test("adding a worker replaces none of the others", () => {
  expect(roles.worker(stage({ count: 3 })).userData).toBe(roles.worker().userData);
});

test.each(Object.keys(roles))("a %s's programs are the same for any stage", (role) => {
  const other = stage({ site: "other", name: "prod", region: "us-west-2", mirrors: [mirror("other")] });
  const wires = Object.fromEntries(Object.keys(wiring).map((key) => [key, "other"]));
  expect(roles[role](other, wires).code).toEqual(roles[role]().code);
});

test("a missing value is an error, inside sections too", () => {
  expect(() => render("systemd/start.service", {})).toThrow("needs a value for");
  const view = { pidFile: "a", processes: 1, temporary: [{ use: "proxy" }] };
  expect(() => render("nginx/nginx.conf", view)).toThrow('needs a value for "folder"');
});

test("a value is never read as a template, nor escaped as HTML", () => {
  const value = "{{revision}} a/b=c&d";
  expect(render("multipart.txt", { revision: "1", cloudConfig: "", boot: value })).toContain(value);
  expect(render("configure/reload.sh", { unit: value })).toContain(`$'${value}'`);
});

test("a unit refuses a value that could add a line to it", () => {
  expect(() => render("systemd/start.service", { unit: "a\nUser=root" })).toThrow("would need quoting");
});
