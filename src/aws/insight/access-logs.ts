import { AthenaNamedQuery } from "@cdktf/provider-aws/lib/athena-named-query";
import { AthenaWorkgroup } from "@cdktf/provider-aws/lib/athena-workgroup";
import { CloudwatchLogDelivery } from "@cdktf/provider-aws/lib/cloudwatch-log-delivery";
import { CloudwatchLogDeliveryDestination } from "@cdktf/provider-aws/lib/cloudwatch-log-delivery-destination";
import { CloudwatchLogDeliverySource } from "@cdktf/provider-aws/lib/cloudwatch-log-delivery-source";
import { GlueCatalogDatabase } from "@cdktf/provider-aws/lib/glue-catalog-database";
import { GlueCatalogTable } from "@cdktf/provider-aws/lib/glue-catalog-table";
import { Construct } from "constructs";
import { partitionOf } from "../../toolkit/partition";
import { DAY } from "../../support/units";
import { ACCESS_LOG_PREFIX, awsName, CLOUDFRONT_REGION } from "../base/names";
import { StageStack } from "../base/stack";
import { literal } from "../base/literal";
import { column, FIELDS, LEGACY_FIELDS } from "./log-fields";
import { logQueries } from "./log-queries";

const TABLE = "access_logs";
// About 50 cents a query.
const SCAN_LIMIT = 100e9;

export interface AccessLogsProps {
  readonly distributionArn: string;
  readonly bucket: string;
}

/** CloudFront's access logs in S3, and what Athena needs to query them. */
export class AccessLogs extends Construct {
  readonly workgroup: AthenaWorkgroup;

  constructor(scope: Construct, id: string, props: AccessLogsProps) {
    super(scope, id);
    const { stage } = StageStack.of(this);
    const partitioned = partitionOf(stage).cloudFront.logDelivery;
    if (partitioned) this.deliver(props);
    const table = this.table(props.bucket, partitioned);

    this.workgroup = new AthenaWorkgroup(this, "workgroup", {
      name: awsName(stage, "logs"),
      description: "Queries on the access logs",
      // It holds only the history of queries.
      forceDestroy: true,
      configuration: {
        enforceWorkgroupConfiguration: true,
        publishCloudwatchMetricsEnabled: false,
        bytesScannedCutoffPerQuery: SCAN_LIMIT,
        resultConfiguration: {
          outputLocation: `s3://${props.bucket}/athena/`,
          expectedBucketOwner: stage.account,
          encryptionConfiguration: { encryptionOption: "SSE_S3" },
        },
      },
    });
    for (const [name, { description, sql }] of Object.entries(logQueries(TABLE, { partitioned }))) {
      new AthenaNamedQuery(this, name, {
        name,
        description,
        workgroup: this.workgroup.name,
        database: table.databaseName,
        query: literal(sql),
      });
    }
  }

  private deliver({ distributionArn, bucket }: AccessLogsProps): void {
    const stack = StageStack.of(this);
    const region = CLOUDFRONT_REGION;
    const name = awsName(stack.stage, "access-logs", 60);
    const source = new CloudwatchLogDeliverySource(this, "source", {
      region,
      name,
      logType: "ACCESS_LOGS",
      resourceArn: distributionArn,
    });
    const destination = new CloudwatchLogDeliveryDestination(this, "destination", {
      region,
      name,
      // Tab-separated, like a legacy log. Parquet costs extra.
      outputFormat: "w3c",
      // Given a bare bucket, AWS adds a prefix of its own, which the provider drops at the next update.
      deliveryDestinationConfiguration: [
        { destinationResourceArn: `${stack.bucketArn(bucket)}/${ACCESS_LOG_PREFIX.replace(/\/$/, "")}` },
      ],
    });
    new CloudwatchLogDelivery(this, "delivery", {
      region,
      deliverySourceName: source.name,
      deliveryDestinationArn: destination.arn,
      recordFields: FIELDS,
      fieldDelimiter: "\t",
      s3DeliveryConfiguration: [{ suffixPath: "{yyyy}/{MM}/{dd}", enableHiveCompatiblePath: false }],
      // A source can't be deleted under its delivery, and a new one has the same name.
      lifecycle: {
        replaceTriggeredBy: [`${source.terraformResourceType}.${source.friendlyUniqueId}.resource_arn`],
      },
    });
  }

  private table(bucket: string, partitioned: boolean): GlueCatalogTable {
    const { stage } = StageStack.of(this);
    const location = `s3://${bucket}/${ACCESS_LOG_PREFIX}`;
    const database = new GlueCatalogDatabase(this, "database", {
      name: awsName(stage, "logs").replaceAll("-", "_"),
    });
    const projection = {
      "projection.enabled": "true",
      "projection.day.type": "date",
      "projection.day.format": "yyyy/MM/dd",
      // The bucket has expired anything older.
      "projection.day.range": `NOW-${stage.logs.keep / DAY + 1}DAYS,NOW`,
      "projection.day.interval": "1",
      "projection.day.interval.unit": "DAYS",
      "storage.location.template": literal(`${location}\${day}/`),
    };
    return new GlueCatalogTable(this, "table", {
      name: TABLE,
      databaseName: database.name,
      tableType: "EXTERNAL_TABLE",
      parameters: {
        EXTERNAL: "TRUE",
        // AWS's example of a delivered log has one header line. A second has no date, so no saved query counts it.
        "skip.header.line.count": partitioned ? "1" : "2",
        ...(partitioned && projection),
      },
      partitionKeys: partitioned ? [{ name: "day", type: "string" }] : undefined,
      storageDescriptor: {
        location,
        columns: (partitioned ? FIELDS : LEGACY_FIELDS).map(column),
        inputFormat: "org.apache.hadoop.mapred.TextInputFormat",
        outputFormat: "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
        serDeInfo: {
          serializationLibrary: "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
          parameters: { "field.delim": "\t", "serialization.format": "\t", "serialization.null.format": "-" },
        },
      },
    });
  }
}
