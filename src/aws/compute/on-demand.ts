import { METRICS_NAMESPACE } from "../../mirror/hosts/layout";
import { EVENT_METRICS } from "../../mirror/on-demand/store/notes";
import type { Mirror, Stage } from "../../mirror/site/model";
import { onDemandMirrors } from "../../mirror/site/sorts";
import { DAY, MINUTE } from "../../support/units";
import { boundaryArn } from "../../toolkit/policy/rules/allowed";
import { literal } from "../base/literal";
import { type Metric, metricsOf, type Panel } from "../base/monitoring";
import { awsName, bucketName, logGroupName } from "../base/names";
import type { StageStack } from "../base/stack";
import { OnDemand, type OnDemandMirrors } from "../modules/on-demand";
import { addLocal } from "../base/locals";
import { catalogue, MIRRORS_OUTPUT, resolvedMirrors, takesMirrors } from "../portable/mirrors";
import { archive } from "./archive";

const ID = "on-demand";
const ARCHIVE = `assets/${ID}.zip`;
const PERIOD = 5 * MINUTE;

/** The module adds `-filler` to it, within Lambda's 64 characters. */
const nameOf = (stage: Stage): string => awsName(stage, ID, 57);

function inputOf(mirror: Mirror): OnDemandMirrors {
  const { upstream, kind, refresh, privateHosts, credentials, minimumAge, allow, block } = mirror;
  return {
    upstream: literal(upstream),
    kinds: [...kind],
    refreshSeconds: refresh,
    privateHosts: [...privateHosts],
    ...(minimumAge && { minimumAgeSeconds: minimumAge }),
    ...(allow.length > 0 && { allow: allow.map(literal) }),
    ...(block.length > 0 && { block: block.map(literal) }),
    ...(credentials &&
      ("ssm" in credentials
        ? { credentialsParameter: credentials.ssm }
        : { credentialsSecret: credentials.secretsManager })),
  };
}

/** The store and, if the stage has on-demand mirrors, their functions. */
export function onDemandModule(stack: StageStack): OnDemand {
  const { stage } = stack;
  const mirrors = onDemandMirrors(stage);
  const { contact } = stage.portal;
  if (mirrors.length > 0) stack.addFile(ARCHIVE, archive(ID));
  const module = new OnDemand(stack, ID, {
    name: nameOf(stage),
    bucketName: bucketName(stage, "store"),
    forceDestroy: stage.disposable,
    kmsKeyArn: stage.storage.kmsKey,
    logGroupName: logGroupName(stage, ID),
    logRetentionDays: stage.logs.keep / DAY,
    ...(mirrors.length > 0 && {
      mirrors: Object.fromEntries(mirrors.map((mirror) => [mirror.name, inputOf(mirror)])),
      archive: ARCHIVE,
      permissionsBoundary: boundaryArn(stage),
      contact: contact && literal(contact),
    }),
  });
  if (takesMirrors(stage)) useCallersMirrors(stack, module);
  return module;
}

function useCallersMirrors(stack: StageStack, module: OnDemand): void {
  const mirrors = `\${${addLocal(stack, "mirrors", resolvedMirrors(stack.stage, addLocal(stack, "catalogue", catalogue())))}}`;
  module.addOverride("mirrors", mirrors);
  stack.output(MIRRORS_OUTPUT, mirrors, "Each mirror, with its upstream and kinds filled in");
}

/** Whether upstreams answer and keep their word, and whether Lambda lets the functions run. */
export function onDemandPanel(stage: Stage): Panel {
  const name = nameOf(stage);
  const own = metricsOf(stage.region, METRICS_NAMESPACE, { Name: name });
  const lambda = (role: string, metric: string): Metric =>
    metricsOf(stage.region, "AWS/Lambda", { FunctionName: `${name}-${role}` })(metric, "Sum");
  const [failures, surprises] = [own(EVENT_METRICS.failure, "Sum"), own(EVENT_METRICS.surprise, "Sum")];
  const throttles = { front: lambda("front", "Throttles"), filler: lambda("filler", "Throttles") };
  const log = `log group ${logGroupName(stage, ID)}`;
  // Our commands don't find a module's mirror.
  const where = stage.portable
    ? `The ${log} has each.`
    : `"mirrorform status --stage ${stage.name}" shows the last, and the ${log} each.`;
  const raise = stage.portable ? "Raise" : `Run "mirrorform doctor --stage ${stage.name}", and raise`;
  const any = { is: ["above", 0], period: PERIOD, times: 1, silence: "notBreaching" } as const;
  return {
    concern: "serving",
    alarms: {
      "upstream-failures": {
        ...any,
        times: 3,
        advice: `Fetches from an upstream have failed for 15 minutes. What is kept is still served. ${where}`,
        watch: failures,
      },
      "upstream-surprises": {
        ...any,
        advice: `An upstream has withdrawn a package, changed a published file, or sent wrong bytes. ${where}`,
        watch: surprises,
      },
      "lambda-throttles": {
        ...any,
        advice: `Lambda refused requests, which fails installs. ${raise} the quota of concurrent executions.`,
        watch: { expression: "FILL(front, 0) + FILL(filler, 0)", of: throttles },
      },
    },
    graphs: [
      {
        title: "On demand: invocations",
        lines: { front: lambda("front", "Invocations"), filler: lambda("filler", "Invocations") },
      },
      { title: "On demand: trouble with upstreams", lines: { failures, surprises } },
    ],
  };
}
