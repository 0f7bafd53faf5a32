import { CreateBucketCommand } from "@aws-sdk/client-s3";
import { startSandbox } from "../../src/sandbox/sandbox";
import { clients } from "../helpers/aws";

test("a lock survives its holder's retry, and still refuses anyone else", async () => {
  const sandbox = await startSandbox();
  try {
    await clients(sandbox).s3.send(new CreateBucketCommand({ Bucket: "states" }));
    const lock = async (call: string) => {
      const headers = {
        "if-none-match": "*",
        "amz-sdk-invocation-id": call,
        authorization: "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/s3/aws4_request",
      };
      return (await fetch(`${sandbox.url}/states/lock`, { method: "PUT", headers, body: call })).status;
    };
    expect([await lock("first"), await lock("first"), await lock("second")]).toEqual([200, 200, 412]);
  } finally {
    await sandbox.stop();
  }
});
