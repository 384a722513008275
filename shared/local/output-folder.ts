import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, rmdir, stat, writeFile } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import { InputError, quote } from "../core/errors.ts";
import { VERSION } from "../core/version.ts";
import type { Job } from "../job/job.ts";
import { JOB_KEY } from "../job/keys.ts";
import { load } from "../job/store.ts";
import type { Sink } from "../results/publish.ts";
import { RESULT_FILE } from "../results/result-file.ts";
import type { JobResult } from "../sweep/publish-part.ts";
import { ifMissing } from "./files.ts";
import { folderStore } from "./folder-store.ts";

const CLAIM = /^claim-([0-9a-f]+)-(\d+)$/;
const heldHere = new Set<string>();

function isRunning(processId: number): boolean {
  try {
    return process.kill(processId, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** A job's results folder, and beside it the working folder that becomes it in one rename. */
export class OutputFolder {
  readonly path: string;
  readonly workPath: string;
  private readonly jobId: string;
  private readonly claimPath: string;

  constructor(path: string, jobId: string) {
    this.path = resolve(path);
    this.workPath = `${this.path}.partial`;
    this.jobId = jobId;
    this.claimPath = join(this.workPath, `claim-${jobId}-${process.pid}`);
  }

  /** This very job's result, if it is there already. Anything else in the folder is refused. */
  async finishedResult(): Promise<JobResult | undefined> {
    const found = await stat(this.path).catch(ifMissing);
    if (!found || (found.isDirectory() && (await readdir(this.path)).length === 0)) return undefined;
    const result: JobResult | undefined = await readFile(join(this.path, RESULT_FILE), "utf8")
      .then(JSON.parse)
      .catch(() => undefined);
    if (result?.job === this.jobId && result.files.every((name) => existsSync(join(this.path, name))))
      return result;
    throw new InputError(
      `${this.path} already holds other files, and is never overwritten. Choose another --out.`,
    );
  }

  /** Takes the working folder, which is new or was left by an interrupted run of this job. */
  async claim(): Promise<{ resumed: boolean }> {
    const busy = new InputError(
      `Another run is writing to ${this.path}. Wait for it, or choose another --out.`,
    );
    if (heldHere.has(this.workPath)) throw busy;
    heldHere.add(this.workPath);
    try {
      await mkdir(this.workPath, { recursive: true });
      const resumed = await this.checkClaims(busy);
      await writeFile(this.claimPath, "");
      // Of two runs that got this far together, each now sees the other's claim.
      await this.checkClaims(busy);
      return { resumed };
    } catch (error) {
      this.release();
      throw error;
    }
  }

  async publish<Value>(write: (sink: Sink) => Promise<Value>): Promise<Value> {
    const staging = join(this.workPath, "results");
    await rm(staging, { recursive: true, force: true });
    await mkdir(staging);
    const value = await write(async (name, text) => {
      const path = join(staging, name);
      // Names come from the fleet's bucket too.
      if (!path.startsWith(staging + sep)) throw new InputError(`A result cannot be named ${quote(name)}.`);
      await mkdir(dirname(path), { recursive: true });
      // A sweep's cells have thousands of small files, too many to wait for the disk on each.
      await writeFile(path, text, { flush: dirname(path) === staging });
    });
    // Removing a folder fails unless it is empty, so nothing that arrived meanwhile is lost.
    await rmdir(this.path).catch(ifMissing);
    await rename(staging, this.path);
    await rm(this.workPath, { recursive: true, force: true });
    return value;
  }

  release(): void {
    heldHere.delete(this.workPath);
  }

  private async checkClaims(busy: InputError): Promise<boolean> {
    const names = await readdir(this.workPath);
    const claims = names.map((name) => CLAIM.exec(name)).filter((claim) => claim !== null);
    if (claims.some(([, , owner]) => Number(owner) !== process.pid && isRunning(Number(owner)))) throw busy;
    if (claims.some(([, job]) => job !== this.jobId) || (claims.length === 0 && names.length > 0)) {
      const { release = VERSION } = await load<Job>(folderStore(this.workPath), JOB_KEY).catch(
        (): Partial<Job> => ({}),
      );
      const work =
        release === VERSION
          ? "work on other data or options"
          : `work of evoprep ${release}, which ${VERSION} cannot go on with`;
      throw new InputError(`${this.workPath} holds unfinished ${work}. Delete it, or choose another --out.`);
    }
    return claims.length > 0;
  }
}
