import { X509Certificate } from "node:crypto";
import {
  DeleteConflictException,
  IAM,
  paginateListServerCertificates,
  type ServerCertificateMetadata,
} from "@aws-sdk/client-iam";
import { CERTIFICATE_PREFIX } from "./settings";

const iam = new IAM();

/** A new certificate, all in PEM. */
export interface Issued {
  readonly body: string;
  readonly chain: readonly string[];
  readonly privateKey: string;
}

/** A server certificate in IAM. */
export interface Stored {
  readonly id: string;
  readonly name: string;
  readonly path: string;
}

function stored({
  ServerCertificateId,
  ServerCertificateName,
  Path,
}: Partial<ServerCertificateMetadata> = {}): Stored {
  if (!ServerCertificateId || !ServerCertificateName) throw new Error("IAM did not identify a certificate.");
  return { id: ServerCertificateId, name: ServerCertificateName, path: Path ?? "/" };
}

/** Every certificate that CloudFront could use. IAM cannot look one up by its id. */
export async function listCertificates(): Promise<Stored[]> {
  const all: Stored[] = [];
  for await (const page of paginateListServerCertificates({ client: iam }, { PathPrefix: "/cloudfront/" }))
    all.push(...(page.ServerCertificateMetadataList ?? []).map((each) => stored(each)));
  return all;
}

export async function readCertificate({ name }: Stored): Promise<X509Certificate> {
  const { ServerCertificate } = await iam.getServerCertificate({ ServerCertificateName: name });
  return new X509Certificate(ServerCertificate?.CertificateBody ?? "");
}

export async function uploadCertificate({ body, chain, privateKey }: Issued, path: string): Promise<Stored> {
  const { ServerCertificateMetadata } = await iam.uploadServerCertificate({
    Path: path,
    ServerCertificateName: CERTIFICATE_PREFIX + new X509Certificate(body).serialNumber.toLowerCase(),
    CertificateBody: body,
    CertificateChain: chain.join("\n") || undefined,
    PrivateKey: privateKey,
  });
  return stored(ServerCertificateMetadata);
}

export async function deleteUnlessUsed({ name }: Stored): Promise<void> {
  try {
    await iam.deleteServerCertificate({ ServerCertificateName: name });
    console.log(`Deleted the certificate ${name}.`);
  } catch (error) {
    if (!(error instanceof DeleteConflictException)) throw error;
    console.log(`Kept the certificate ${name}, which is still in use.`);
  }
}
