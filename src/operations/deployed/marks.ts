import { existsSync, realpathSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join, relative } from "node:path";
import { askGit, firstCommit } from "../../support/git";
import { sha256 } from "../../support/hash";
import { readJson } from "../../support/json";
import type { Project } from "../project";

/** Something that a project keeps when its site is renamed, and that its clones share. */
export interface Mark {
  /** A digest, since whoever can read a stage's record need not learn where its source is. */
  readonly id: string;
  /** The site file, from the root of what was marked: one repository can hold several sites. */
  readonly file: string;
}

/** By kind, the surest first. A shallow clone has only `remote`, and a project outside git only the last two. */
export type Marks = Readonly<Partial<Record<(typeof KINDS)[number], Mark>>>;

const KINDS = ["commit", "remote", "folder", "projectId"] as const;

/** The marks of a project, to store with a stage and to compare with those of other stages. */
export class ProjectMarks {
  private constructor(
    private readonly siteFile: string,
    private readonly own: Partial<Record<keyof Marks, { readonly id: string; readonly root: string }>>,
  ) {}

  static async of(project: Project, file: string): Promise<ProjectMarks> {
    const siteFile = realpathSync(file);
    const folder = project.kind === "app" ? realpathSync(project.cwd) : dirname(siteFile);
    const options = { cwd: dirname(siteFile) };
    const [top, commit, remote] = await Promise.all([
      askGit(["rev-parse", "--show-toplevel"], options),
      firstCommit(options),
      askGit(["remote", "get-url", "origin"], options),
    ]);
    const projectId =
      project.kind === "app" ? readJson(join(folder, "cdktf.json")).get("projectId")?.string : "";
    const mark = (text: string | undefined, root: string): { id: string; root: string } | undefined =>
      text ? { id: sha256(text), root } : undefined;
    return new ProjectMarks(siteFile, {
      commit: mark(commit, top),
      // The same repository over ssh and over https.
      remote: mark(remote.replace(/^(\w+:\/\/)?([^@/]*@)?|(\.git)?\/?$/g, "").replace(":", "/"), top),
      folder: mark(`${hostname()}:${folder}`, folder),
      projectId: mark(projectId, folder),
    });
  }

  get stored(): Marks {
    return Object.fromEntries(
      Object.entries(this.own).flatMap(([kind, mark]: [string, { id: string; root: string } | undefined]) =>
        mark ? [[kind, { id: mark.id, file: relative(mark.root, this.siteFile) }]] : [],
      ),
    );
  }

  /** Whether this site file deployed the stage with these marks. Nothing when they are of no project that we know. */
  deployed(marks: Marks): boolean | undefined {
    for (const kind of KINDS) {
      const [own, theirs] = [this.own[kind], marks[kind]];
      if (own && own.id === theirs?.id) return isThisOrGone(join(own.root, theirs.file), this.siteFile);
    }
    return undefined;
  }
}

/** A site file that is gone may have been renamed to this one, and otherwise has left its stages to nobody. */
export const isThisOrGone = (file: string, siteFile: string): boolean =>
  !existsSync(file) || realpathSync(file) === realpathSync(siteFile);
