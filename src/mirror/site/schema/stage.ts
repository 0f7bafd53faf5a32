import * as z from "zod";
import { partitionOf } from "../../../toolkit/partition";
import { quote } from "../../../support/secrets/names";
import { account, MAX_TAGS, region, role, tags } from "./account";
import { manager, servers, tunasync, workers } from "./hosts";
import { alerts, budget, firewall, traffic } from "./insight";
import { domain, network } from "./network";
import { policy } from "./policy";
import { portal } from "./portal";
import { logs, storage } from "./storage";
import { flag, listOf, oneOf, rule, text } from "./values";

/** What may be shared at the top of the file and overridden in a stage. */
export const settings = z
  .strictObject({
    account: account.describe("The AWS account. The provider refuses any other."),
    region: region.describe("The AWS region."),
    role: role
      .optional()
      .describe(
        "A role of the account to assume, by name or ARN. Without it, your credentials are used as they are.",
      ),
    access: oneOf("kind of access", ["public"])
      .optional()
      .describe("Who may use the stage: `public` is anyone. A stage with on-demand mirrors must say it."),
    disposable: flag.prefault("false").describe("Lets `destroy` delete the stage's data."),
    abandoned: listOf(text)
      .prefault([])
      .describe(
        "Removed apps whose resources are meant to stay, unmanaged: see [Apps](apps.md#removing-an-app).",
      ),
    tags: tags.prefault({}).describe(`Up to ${MAX_TAGS} tags for every resource.`),
    domain: domain.optional().describe("Without it, the mirror is served under CloudFront's own name."),
    network: network.prefault({}).describe("The VPC."),
    storage: storage.prefault({}).describe("The EFS file system that holds the mirrors."),
    logs: logs.prefault({}).describe("Logs of hosts and requests."),
    manager: manager.prefault({}).describe("The one host that runs the tunasync manager."),
    workers: workers.prefault({}).describe("The hosts that sync."),
    servers: servers.prefault({}).describe("The nginx hosts behind CloudFront."),
    tunasync: tunasync.prefault({}).describe("The program that schedules the syncs."),
    alerts: alerts.prefault({}).describe("Who is told when something goes wrong."),
    budget: budget
      .prefault("500")
      .describe("The monthly spending, in the account's currency, that alerts are measured against."),
    traffic: traffic.prefault({}).describe("What you expect, for `mirrorform cost`."),
    firewall: firewall.prefault({}).describe("Who is refused."),
    portal: portal.prefault({}).describe("The web pages."),
    policy: policy.prefault({}).describe("What the stacks must obey: see [Policy](policy.md)."),
  })
  .check(
    rule(["role", "account", "region"], ({ role, account, region }, report) => {
      const start = `arn:${partitionOf({ region }).id}:iam::${account}:`;
      if (!role?.startsWith("arn:") || role.startsWith(start)) return;
      report(
        ["role"],
        `${quote(role)} is not a role of the account ${account} in ${region}.`,
        `Start it with ${start}, or give its name alone.`,
      );
    }),
    rule(["region", "domain"], ({ region, domain }, report) => {
      if (partitionOf({ region }).cloudFront.managedCertificates || domain?.iamCertificateId) return;
      report(
        [domain ? "domain" : "region"],
        `In ${region}, CloudFront serves only a domain of yours, with a certificate from IAM.`,
        "Give domain a name, a zone and an iamCertificateId.",
      );
    }),
    rule(["region", "domain"], ({ region, domain }, report) => {
      if (partitionOf({ region }).cloudFront.privateOrigins || `origin.${domain?.name}`.length <= 64) return;
      report(
        ["domain", "name"],
        "In China, origin.<name> needs a certificate too, and this is too long for one.",
        "Use at most 57 characters.",
      );
    }),
    rule(["network", "storage"], ({ network, storage }, report) => {
      if (!storage.existing || network.existing) return;
      report(
        ["storage", "existing"],
        "An existing file system can be mounted only in its own VPC.",
        "Name that VPC and its subnets under network.existing.",
      );
    }),
    rule(["tags"], ({ tags }, report) => {
      const keys = Object.keys(tags);
      if (keys.length > MAX_TAGS)
        report(["tags"], `There are ${keys.length} tags.`, `Keep at most ${MAX_TAGS}.`);
      const seen = new Set<string>();
      for (const key of keys) {
        if (seen.has(key.toLowerCase())) {
          report(
            ["tags", key],
            `IAM cannot tell ${quote(key)} from a tag that differs only by case.`,
            "Keep one.",
          );
        }
        seen.add(key.toLowerCase());
      }
    }),
  );
