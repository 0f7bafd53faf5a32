import * as z from "zod";
import { NOT_A_SECRET } from "../../../support/secrets/names";
import { matching, rule } from "./values";

/** Where a host finds a secret. The value itself never passes through mirrorform. */
export type Secret = { readonly ssm: string } | { readonly secretsManager: string };

export const secret = z
  .strictObject(
    {
      ssm: matching("parameter name", /^(\/[\w.-]+){1,15}$|^[\w.-]+$/, "/mirror/rsync-password")
        .optional()
        .describe("An SSM parameter in the stage's account and region."),
      secretsManager: matching("secret name", /^[\w/+=.@-]{1,512}$/, "mirror/rsync-password")
        .optional()
        .describe("A secret of Secrets Manager, there too."),
    },
    { error: ({ code }) => (code === "invalid_type" ? NOT_A_SECRET.message : undefined) },
  )
  .check(
    rule(["ssm", "secretsManager"], ({ ssm, secretsManager }, report) => {
      if ((ssm === undefined) !== (secretsManager === undefined)) return;
      report([], "A secret must name exactly one store.", "Give either ssm or secretsManager.");
    }),
  )
  .transform(({ ssm, secretsManager = "" }): Secret => (ssm === undefined ? { secretsManager } : { ssm }));
