import { setTimeout as sleep } from "node:timers/promises";
import { CloudFront, InvalidViewerCertificate, PreconditionFailed } from "@aws-sdk/client-cloudfront";

const cloudfront = new CloudFront();
const ATTEMPTS = 6;

/** Until a change is `deployed`, some edges still serve the certificate before it. */
export async function certificateInUse(Id: string): Promise<{ id?: string; deployed: boolean }> {
  const { Distribution } = await cloudfront.getDistribution({ Id });
  return {
    id: Distribution?.DistributionConfig?.ViewerCertificate?.IAMCertificateId,
    deployed: Distribution?.Status === "Deployed",
  };
}

export async function useCertificate(distributionId: string, certificateId: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await update(distributionId, certificateId);
      return;
    } catch (error) {
      // A deploy changed the distribution meanwhile, or the upload has not reached CloudFront yet.
      const passing = error instanceof PreconditionFailed || error instanceof InvalidViewerCertificate;
      if (!passing || attempt === ATTEMPTS) throw error;
      await sleep(500 * 2 ** attempt);
    }
  }
}

async function update(Id: string, IAMCertificateId: string): Promise<void> {
  const { DistributionConfig: config, ETag } = await cloudfront.getDistributionConfig({ Id });
  if (!config) throw new Error(`CloudFront sent no configuration for ${Id}.`);
  // The answer's other fields are deprecated ones that name the old certificate again.
  const { SSLSupportMethod, MinimumProtocolVersion } = config.ViewerCertificate ?? {};
  const ViewerCertificate = {
    CloudFrontDefaultCertificate: false,
    IAMCertificateId,
    SSLSupportMethod,
    MinimumProtocolVersion,
  };
  await cloudfront.updateDistribution({
    Id,
    IfMatch: ETag,
    DistributionConfig: { ...config, ViewerCertificate },
  });
}
