import { isDue } from "../../../../src/aws/handlers/renew/lifetime";

const day = (number: number) => Date.UTC(2030, 0, 1 + number);

test.each([
  [365, 30],
  [90, 30],
  [45, 15],
  [6, 2],
])("a certificate for %i days is renewed with %i left, and once it has expired", (life, left) => {
  const certificate = {
    validFrom: new Date(day(0)).toUTCString(),
    validTo: new Date(day(life)).toUTCString(),
  };
  const due = [life - left - 1, life - left, life + 1].map((today) => isDue(certificate, day(today)));
  expect(due).toEqual([false, true, true]);
});
