import { render } from "../../../src/mirror/hosts/template";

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
