// Files on their way to the fleet, and back.
import { CopyObjectCommand, HeadObjectCommand, type S3Client } from "@aws-sdk/client-s3";
import pMap from "p-map";
import { InputError, quote } from "../core/errors.ts";
import type { Source } from "../formats/source.ts";
import { sha256Of } from "../job/ingest/fingerprint.ts";
import { digestOf } from "../job/job.ts";
import { REQUESTS_AT_ONCE } from "../job/store.ts";
import { defaultFolder, fileOpener, type Locating } from "../local/locations.ts";
import { OutputFolder } from "../local/output-folder.ts";
import type { FinishedJob } from "../local/run-job.ts";
import { RESULT_FILE } from "../results/result-file.ts";
import type { JobResult } from "../sweep/publish-part.ts";
import { readDocument } from "./documents.ts";
import type { PinnedObject } from "./events.ts";
import { DAY, DAYS_AN_INPUT_IS_REUSED } from "./lifetimes.ts";
import { httpStatusOf, lastPart, s3Sink, s3Source } from "./objects.ts";
import { INPUTS } from "./prefixes.ts";
import { s3Store } from "./s3-store.ts";
import type { ScoresResult } from "./scoring.ts";
import type { FleetSettings } from "./settings.ts";
import type { Bill } from "./usage.ts";

/** The most that S3 copies in one request. A larger object passes through this machine. */
const LARGEST_COPY = 5 * 2 ** 30;

export type FleetResult = JobResult & { used: Bill };

interface Found extends PinnedObject {
  size: number;
  modified: number;
}

/** A file that a job reads, and where the fleet keeps its copy. That key is made from its content. */
export interface Input {
  source: Source;
  remote?: Found;
  place: PinnedObject;
}

export const isAddress = (name: string): boolean => name.startsWith("s3://");

export class Transfers {
  private readonly s3: S3Client;
  private readonly fleet: FleetSettings;

  constructor(s3: S3Client, fleet: FleetSettings) {
    this.s3 = s3;
    this.fleet = fleet;
  }

  /** A path or an s3:// address, to read here. */
  async open(name: string, locating: Locating): Promise<Source> {
    return isAddress(name) ? s3Source(this.s3, await this.findAddress(name)) : fileOpener(locating)(name);
  }

  async inputOf(name: string, locating: Locating): Promise<Input> {
    if (!isAddress(name)) return this.inputFrom(await fileOpener(locating)(name));
    const remote = await this.findAddress(name);
    return this.inputFrom(s3Source(this.s3, remote), remote);
  }

  async inputFrom(source: Source, remote?: Found): Promise<Input> {
    const digest = remote ? digestOf(remote) : await sha256Of(source);
    return {
      source,
      remote,
      place: { bucket: this.fleet.workBucket, key: `${INPUTS}${digest}/${source.name}` },
    };
  }

  async send({ source, remote, place: { bucket, key } }: Input): Promise<void> {
    const present = await this.find(bucket, key);
    if (present && Date.now() - present.modified < DAYS_AN_INPUT_IS_REUSED * DAY) return;
    if (!remote || remote.size > LARGEST_COPY) return s3Sink(this.s3, bucket, "")(key, source.open());
    // The copy is made with the caller's rights, so that the functions need none to any other bucket.
    await this.s3.send(
      new CopyObjectCommand({
        Bucket: bucket,
        Key: key,
        CopySource: [remote.bucket, ...remote.key.split("/")].map(encodeURIComponent).join("/"),
        CopySourceIfMatch: remote.etag,
        // Copying the tags would need two more rights.
        TaggingDirective: "REPLACE",
      }),
    );
  }

  async hasResult(results: string): Promise<boolean> {
    return (await this.find(this.fleet.bucket, results + RESULT_FILE)) !== undefined;
  }

  async resultIn<Result = FleetResult | ScoresResult>(results: string): Promise<Result> {
    const result = await readDocument<Result>(s3Store(this.s3, this.fleet.bucket, results), RESULT_FILE);
    if (!result)
      throw new InputError(`The results under ${quote(results)} have been deleted. Run the job again.`);
    return result;
  }

  contentOf(key: string): AsyncIterable<Uint8Array> {
    return s3Source(this.s3, { bucket: this.fleet.bucket, key }).open();
  }

  /** Fetches a finished job's files into the folder that a local run would write. */
  async fetch<Result extends FleetResult | ScoresResult>(
    results: string,
    out?: string,
  ): Promise<FinishedJob<Result>> {
    const result = await this.resultIn(results);
    const about =
      "input" in result
        ? { data: result.input.name, steps: result.steps.map(({ options }) => options) }
        : "task" in result
          ? { data: "scored", steps: [] }
          : undefined;
    const output = new OutputFolder(out ?? defaultFolder(about, result.job), result.job);
    const finished = { folder: output.path, result: result as Result };
    if (await output.finishedResult()) return { ...finished, reused: true };
    const cells = "ranking" in result ? await s3Store(this.s3, this.fleet.bucket, results).list("cells") : [];
    const names = [...result.files, ...cells.map((name) => `cells/${name}`)];
    await output.claim();
    try {
      await output.publish((sink) =>
        pMap(names, (name) => sink(name, this.contentOf(results + name)), { concurrency: REQUESTS_AT_ONCE }),
      );
    } finally {
      output.release();
    }
    return { ...finished, reused: false };
  }

  private async find(bucket: string, key: string): Promise<Found | undefined> {
    try {
      const found = await this.s3.send(new HeadObjectCommand({ Bucket: bucket, Key: key }));
      return {
        bucket,
        key,
        etag: found.ETag,
        size: Number(found.ContentLength),
        modified: Number(found.LastModified),
      };
    } catch (error) {
      if (httpStatusOf(error) === 404) return undefined;
      if (httpStatusOf(error) !== 403) throw error;
      throw new InputError(
        `You may not read ${quote(key)} in the bucket ${quote(bucket)}. Check your AWS permissions.`,
      );
    }
  }

  private async findAddress(name: string): Promise<Found> {
    const [, bucket, key] = /^s3:\/\/([^/]+)\/(.+)$/s.exec(name) ?? [];
    const found = key && lastPart(key) && (await this.find(bucket, key));
    if (!found) throw new InputError(`There is no object ${JSON.stringify(name)}. Check the address.`);
    return found;
  }
}
