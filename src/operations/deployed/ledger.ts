import { causeOf } from "../../support/errors";
import type { Io } from "../../toolkit/plan/events";
import type { Site } from "../../mirror/site/model";
import type { Project } from "../project";
import { type FoundStage, writeRecord } from "./account";
import { LockedStages } from "./lock";
import { ProjectMarks } from "./marks";
import { fullName } from "./stage";
import { refuseOtherRegion, refuseStrays } from "./strays";

/** Keeps track of one stage for its site file, in the stage's state bucket and in the lock file. */
export class Ledger {
  constructor(
    private readonly project: Project,
    private readonly site: Site,
    private readonly stage: FoundStage,
    private readonly io: Io,
  ) {}

  /** Throws if the stage lives in another region, or if the site has left another stage running and `refusesStrays`. */
  async check(refusesStrays = false): Promise<void> {
    const { site, stage } = this;
    const isNew = !(await refuseOtherRegion(site, stage));
    // After a renaming, "nothing to destroy" and "not deployed" would mislead too.
    if (this.described && (refusesStrays || isNew))
      await refuseStrays({ site, stage, marks: await this.marks(), isNew }, this.io);
  }

  async noteDeployed(): Promise<void> {
    await this.orWarn(() =>
      new LockedStages(this.site.file).add({ ...this.stage, role: this.described?.role }),
    );
    await this.orWarn(() => this.write(false));
  }

  async noteDestroyed(): Promise<void> {
    await this.orWarn(() => new LockedStages(this.site.file).remove(this.stage));
    await this.orWarn(() => this.write(true));
  }

  /** Nothing for a stage that the file no longer describes. */
  private get described(): Site["stages"][number] | undefined {
    return this.site.stages.find((each) => fullName(each) === fullName(this.stage));
  }

  private marks(): Promise<ProjectMarks> {
    return ProjectMarks.of(this.project, this.site.file);
  }

  private async write(destroyed: boolean): Promise<void> {
    const { abandoned = [] } = this.described ?? this.stage.record ?? {};
    await writeRecord(this.stage, { marks: (await this.marks()).stored, abandoned, destroyed });
  }

  /** A run's outcome matters more than its record. */
  private async orWarn(work: () => void | Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      const text = `Can't note where ${fullName(this.stage)} is deployed: ${causeOf(error)}`;
      this.io.onEvent?.({ type: "message", level: "warning", text });
    }
  }
}
