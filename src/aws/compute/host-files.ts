// What a group's hosts load from S3. Every checksum is an expression, so that it follows an edit of exported HCL.
import { Fn } from "cdktf";
import type { Construct } from "constructs";
import { CODE, type Host, MANIFEST, manifestOf, type Wiring } from "../../mirror/hosts";
import { BucketObject } from "../base/bucket-object";
import { literal } from "../base/literal";
import { StageStack } from "../base/stack";
import { zipOf } from "./archive";
import { RemovedPrograms } from "./removed-programs";
import type { StandIns } from "./stand-ins";

const TEXT = "text/plain; charset=utf-8";

/** The objects below a group's prefix: its configuration as text, its programs as one zip, and their manifest. */
export class HostFiles {
  readonly objects: readonly BucketObject[];
  /** Changes with what the hosts read only at start. */
  readonly revision: string;
  private readonly config = new Map<string, BucketObject>();

  /** `standIns` are those that the host was rendered with. */
  constructor(
    group: Construct,
    host: Host,
    { configBucket: bucket, configPrefix }: Pick<Wiring, "configBucket" | "configPrefix">,
    standIns: StandIns,
  ) {
    const textObject = (id: string, file: string, text: string): BucketObject =>
      new BucketObject(group, id, {
        bucket,
        key: literal(configPrefix + file),
        content: standIns.finish(text),
        contentType: TEXT,
      });
    for (const { id, file, text } of withIds(host.config)) this.config.set(file, textObject(id, file, text));

    // The workers share one file.
    const source = `assets/${host.role}-${CODE}`;
    const stack = StageStack.of(group);
    stack.addFile(source, zipOf(host.code));
    const code = new BucketObject(group, "code", {
      bucket,
      key: configPrefix + CODE,
      source,
      sourceHash: stack.checksumOf(source),
      contentType: "application/zip",
    });
    new RemovedPrograms(group, host.role);

    // Through these references, the manifest is also the last to be uploaded.
    const checksums = standIns.for({
      [CODE]: code.sourceHash,
      ...Object.fromEntries([...this.config].map(([file, { content }]) => [file, Fn.sha256(content)])),
    });
    const manifest = textObject("manifest_json", MANIFEST, manifestOf(checksums));
    this.objects = [...this.config.values(), code, manifest];

    const parts = host.readAtStart.map(({ file, before }) => {
      const { content } = this.objectOf(file);
      return before ? Fn.trimspace(Fn.element(Fn.split(before, content), 0) as string) : content;
    });
    this.revision = Fn.substr(Fn.sha256(Fn.join("", parts)), 0, 12);
  }

  objectOf(file: string): BucketObject {
    const object = this.config.get(file);
    if (!object) throw new Error(`The host has no ${file}.`);
    return object;
  }
}

/** An address has no room for punctuation, so files that differ only in that are numbered. */
function withIds(config: Readonly<Record<string, string>>): { id: string; file: string; text: string }[] {
  const counts = new Map<string, number>();
  return Object.entries(config)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([file, text]) => {
      const plain = file.replace(/\W/g, "_");
      const count = (counts.get(plain) ?? 0) + 1;
      counts.set(plain, count);
      return { id: count === 1 ? plain : `${plain}__${count}`, file, text };
    });
}
