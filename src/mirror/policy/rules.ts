// The built-in rules that a mirror tightens or loosens.
import { partitionOf } from "../../toolkit/partition";
import type { Resource } from "../../toolkit/plan/model";
import { is, isHidden } from "../../toolkit/plan/values";
import type { Rule } from "../../toolkit/policy/model";
import { allowedRegions } from "../../toolkit/policy/rules/allowed";
import { openIngress, reportOpenPorts } from "../../toolkit/policy/rules/exposure";

/** Whether it is the topic in us-east-1 that CloudFront's alarms notify, or that topic's key or webhook. */
function carriesEdgeAlerts({ stack, address, type, values }: Resource): boolean {
  return (
    values.region === "us-east-1" &&
    stack.endsWith("-insight") &&
    /^\w+\.edge_alerts_/.test(address) &&
    (/^aws_(sns_|kms_|lambda_|cloudwatch_log_group$)/.test(type) || values.source === "./modules/alert-topic")
  );
}

const regionsButForEdgeAlerts: Rule = {
  name: allowedRegions.name,
  check(resource, context) {
    if (!carriesEdgeAlerts(resource)) allowedRegions.check(resource, context);
  },
};

function isPublicBalancer({ type, values }: Resource): boolean {
  return /^aws_(a?lb|elb)$/.test(type) && !isHidden(values.internal) && !is(values.internal, true);
}

/** Only CloudFront reaches a mirror's origin. China has no VPC origins, so there the load balancer is public. */
const onlyThroughCloudFront: Rule = {
  name: openIngress.name,
  check(resource, { stage, resources, get, report }) {
    const isOriginPublic = stage !== undefined && !partitionOf(stage).cloudFront.privateOrigins;
    reportOpenPorts(resource, report, isOriginPublic);
    if (!isOriginPublic) {
      if (isPublicBalancer(resource))
        report("The load balancer faces the internet.", "Set internal to true.");
    } else if (/^aws_a?lb_listener$/.test(resource.type) && get("default_action.type").includes("forward")) {
      const balancer = resources.find(
        ({ address }) => resource.references.includes(address) && /\baws_a?lb\./.test(address),
      );
      if (balancer && isPublicBalancer(balancer))
        report(
          "A public listener forwards every request.",
          "Refuse by default, and forward only requests with CloudFront's secret header.",
        );
    }
  },
};

export const MIRROR_RULES: readonly Rule[] = [regionsButForEdgeAlerts, onlyThroughCloudFront];
