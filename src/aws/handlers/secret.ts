import { SecretsManager } from "@aws-sdk/client-secrets-manager";
import { SSM } from "@aws-sdk/client-ssm";
import type { Secret } from "../../mirror/site/model";

/** Without a region, from the function's own. */
export async function readSecret(secret: Secret, region?: string): Promise<string | undefined> {
  if ("ssm" in secret)
    return (await new SSM({ region }).getParameter({ Name: secret.ssm, WithDecryption: true })).Parameter
      ?.Value;
  return (await new SecretsManager({ region }).getSecretValue({ SecretId: secret.secretsManager }))
    .SecretString;
}
