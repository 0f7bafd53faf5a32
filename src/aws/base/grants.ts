import type { Grant } from "./role";

/** Shell access through Session Manager. AWS's managed policy for it would also read every parameter. */
export const sessionManager: Grant = {
  actions: [
    "ssm:UpdateInstanceInformation",
    "ssmmessages:CreateControlChannel",
    "ssmmessages:CreateDataChannel",
    "ssmmessages:OpenControlChannel",
    "ssmmessages:OpenDataChannel",
  ],
  resources: ["*"],
};

export function putMetrics(namespace: string): Grant {
  return {
    actions: ["cloudwatch:PutMetricData"],
    resources: ["*"],
    condition: [{ test: "StringEquals", variable: "cloudwatch:namespace", values: [namespace] }],
  };
}

export function writeLogs(logGroupArn: string): Grant {
  return {
    actions: ["logs:CreateLogStream", "logs:DescribeLogStreams", "logs:PutLogEvents"],
    resources: [`${logGroupArn}:*`],
  };
}

export function readObjects(bucketArn: string, prefix: string): Grant[] {
  return [
    { actions: ["s3:GetObject"], resources: [`${bucketArn}/${prefix}*`] },
    {
      actions: ["s3:ListBucket"],
      resources: [bucketArn],
      condition: [{ test: "StringLike", variable: "s3:prefix", values: [`${prefix}*`] }],
    },
  ];
}

export function putObject(bucketArn: string, key: string): Grant {
  return { actions: ["s3:PutObject"], resources: [`${bucketArn}/${key}`] };
}

/** Reads an object, and writes it only with `If-None-Match`, which S3 refuses once the object exists. */
export function writeOnce(bucketArn: string, key: string): Grant[] {
  return [
    { actions: ["s3:GetObject"], resources: [`${bucketArn}/${key}`] },
    {
      ...putObject(bucketArn, key),
      condition: [{ test: "Null", variable: "s3:if-none-match", values: ["false"] }],
    },
  ];
}

/** Takes what others leave under one prefix, answers under another, and clears both. */
export function answerRequests(bucketArn: string, prefixes: { requests: string; results: string }): Grant[] {
  const [requests, results] = [`${prefixes.requests}*`, `${prefixes.results}*`];
  return [
    { actions: ["s3:GetObject", "s3:DeleteObject"], resources: [`${bucketArn}/${requests}`] },
    { actions: ["s3:PutObject", "s3:DeleteObject"], resources: [`${bucketArn}/${results}`] },
    {
      actions: ["s3:ListBucket"],
      resources: [bucketArn],
      condition: [{ test: "StringLike", variable: "s3:prefix", values: [requests, results] }],
    },
  ];
}

export function completeBootHook(groupArn: string): Grant {
  return { actions: ["autoscaling:CompleteLifecycleAction"], resources: [groupArn] };
}

export function mount(fileSystemArn: string, accessPointArn: string, access: "read" | "write"): Grant {
  return {
    actions: [
      "elasticfilesystem:ClientMount",
      ...(access === "write" ? ["elasticfilesystem:ClientWrite"] : []),
    ],
    resources: [fileSystemArn],
    condition: [
      { test: "StringEquals", variable: "elasticfilesystem:AccessPointArn", values: [accessPointArn] },
    ],
  };
}
