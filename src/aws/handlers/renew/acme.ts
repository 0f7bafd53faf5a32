import { createPrivateKey } from "node:crypto";
import { Route53, waitUntilResourceRecordSetsChanged } from "@aws-sdk/client-route-53";
import { Client, crypto } from "acme-client";
import type { Issued } from "./certificates";
import { challengeRecord, type RenewalEnvironment } from "./settings";

const route53 = new Route53();

/** Orders a certificate for the domain, proving control of it with a TXT record. */
export async function order({ DOMAIN, ACME_DIRECTORY, ZONE_ID }: RenewalEnvironment): Promise<Issued> {
  const change = async (Action: "UPSERT" | "DELETE", proof: string): Promise<string | undefined> => {
    const ResourceRecordSet = {
      Name: challengeRecord(DOMAIN),
      Type: "TXT" as const,
      TTL: 10,
      ResourceRecords: [{ Value: `"${proof}"` }],
    };
    const ChangeBatch = { Changes: [{ Action, ResourceRecordSet }] };
    const { ChangeInfo } = await route53.changeResourceRecordSets({ HostedZoneId: ZONE_ID, ChangeBatch });
    return ChangeInfo?.Id;
  };

  // An account for each order leaves no key to keep.
  const accountKey = await crypto.createPrivateEcdsaKey();
  const client = new Client({
    directoryUrl: ACME_DIRECTORY,
    accountKey,
    backoffMin: 1000,
    backoffMax: 15_000,
  });
  // No common name: it holds only 64 characters.
  const [key, csr] = await crypto.createCsr({ keySize: 2048, altNames: [DOMAIN] });
  const pem = await client.auto({
    csr,
    termsOfServiceAgreed: true,
    challengePriority: ["dns-01"],
    // Route 53 says when all its servers have the record. Asking a resolver early would cache its absence.
    skipChallengeVerification: true,
    async challengeCreateFn(_authorization, { type }, proof) {
      if (type !== "dns-01") throw new Error(`${ACME_DIRECTORY} offers no DNS challenge for ${DOMAIN}.`);
      // UPSERT also replaces what a run that died has left.
      const Id = await change("UPSERT", proof);
      await waitUntilResourceRecordSetsChanged(
        { client: route53, minDelay: 5, maxDelay: 15, maxWaitTime: 300 },
        { Id },
      );
    },
    async challengeRemoveFn(_authorization, _challenge, proof) {
      await change("DELETE", proof).catch((error: unknown) => {
        console.warn(`Could not remove ${challengeRecord(DOMAIN)}: ${String(error)}`);
      });
    },
  });

  const [body, ...chain] = crypto.splitPemChain(pem);
  if (body === undefined) throw new Error(`${ACME_DIRECTORY} sent no certificate.`);
  const privateKey = createPrivateKey(key).export({ type: "pkcs1", format: "pem" }).toString();
  return { body, chain, privateKey };
}
