import { parse } from "smol-toml";
import { roles, stage } from "./support";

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
