import { outboundPorts } from "../../src/aws/compute/outbound-ports";

test.each([
  ["rsync://host/debian/", [873]],
  ["rsync://user@host:8730/debian/", [8730]],
  ["rsync://[2001:db8::1]/debian/", [873]],
  ["host::debian/", [873]],
  ["user@host:debian/", [22]],
  ["HTTPS://host", [443]],
  ["git+ssh://host/repo", [22]],
  ["ftp://host/pub/", [21, [1024, 65535]]],
])("%s opens %j", (address, ports) => {
  expect(outboundPorts([address])).toEqual(ports);
});
