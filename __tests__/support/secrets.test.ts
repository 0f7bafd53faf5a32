import { redact } from "../../src/support/secrets/redact";
import { withoutSecrets } from "../../src/support/secrets/scripts";

const BODY = "Q".repeat(16);

test.each([
  `AKIA${BODY}`,
  `ghp_${BODY}`,
  `glpat-${BODY}`,
  "xoxb-1QQQQQQQQQQ",
  `npm_${BODY}${BODY}`,
  `https://hooks.slack.com/services/${BODY}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${BODY}\n-----END RSA PRIVATE KEY-----`,
  `-----BEGIN OPENSSH PRIVATE KEY-----\n${BODY}`,
])("%j is hidden from messages and from user data alike", (token) => {
  for (const text of [redact(`echo ${token}`), ...withoutSecrets([`echo ${token}`])])
    expect(text).toMatch(/^echo [^Q]+$/);
});
