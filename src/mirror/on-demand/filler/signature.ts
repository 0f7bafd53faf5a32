// Whether a signature or checksum belongs to a file. Clients check who signed it.
import { createHash } from "node:crypto";

/** By OpenPGP's numbers (RFC 9580, section 9.5). */
const HASHES: Partial<Record<number, string>> = {
  2: "sha1",
  8: "sha256",
  9: "sha384",
  10: "sha512",
  11: "sha224",
};
const SIGNATURE_PACKET = 2;
const OF_TEXT = 1;

function withoutArmour(file: Buffer): Buffer {
  const [, base64] =
    /^-----BEGIN PGP SIGNATURE-----\r?\n(?:.+\r?\n)*?\r?\n([\w+/\s]+)/.exec(file.toString("latin1")) ?? [];
  return base64 === undefined ? file : Buffer.from(base64, "base64");
}

/** The body of the first packet, with whatever follows it, if that is a signature (section 4.2). */
function signaturePacket(packets: Buffer): Buffer | undefined {
  const [first = 0, length = 0] = packets;
  if (first === (0xc0 | SIGNATURE_PACKET)) return packets.subarray(length < 192 ? 2 : length < 224 ? 3 : 6);
  return first >> 2 === (0x20 | SIGNATURE_PACKET) ? packets.subarray(1 + (1 << (first & 3))) : undefined;
}

/** A signature holds the first two bytes of the digest that it signs, which takes no key to compare (section 5.2.3). */
function signatureFits(signature: Buffer, file: Buffer): boolean | undefined {
  const packet = signaturePacket(withoutArmour(signature));
  const algorithm = HASHES[packet?.[3] ?? 0];
  if (packet?.[0] !== 4 || !algorithm || packet.length < 8) return undefined;
  const hashed = 6 + packet.readUInt16BE(4);
  if (packet.length < hashed + 2) return undefined;
  const digestAt = hashed + 2 + packet.readUInt16BE(hashed);

  const trailer = Buffer.from([4, 0xff, 0, 0, 0, 0]);
  trailer.writeUInt32BE(hashed, 2);
  const signed =
    packet[1] === OF_TEXT ? Buffer.from(file.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1") : file;
  const digest = createHash(algorithm)
    .update(signed)
    .update(packet.subarray(0, hashed))
    .update(trailer)
    .digest();
  return digest.subarray(0, 2).equals(packet.subarray(digestAt, digestAt + 2));
}

/** Gives nothing if the proof is of a form that can't be judged. `name` is the proof's. */
export function fits(name: string, proof: Buffer, file: Buffer): boolean | undefined {
  const [, algorithm] = /\.(md5|sha1|sha256|sha512)$/.exec(name) ?? [];
  if (algorithm === undefined) return signatureFits(proof, file);
  return proof.toString().toLowerCase().includes(createHash(algorithm).update(file).digest("hex"));
}
