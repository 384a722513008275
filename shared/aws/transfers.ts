import { CopyObjectCommand, HeadObjectCommand, type S3Client } from "@aws-sdk/client-s3";
import pMap from "p-map";
import { InputError, quote } from "../core/errors.ts";
import type { Source } from "../formats/source.ts";
import { sha256Of } from "../job/ingest/fingerprint.ts";
import { digestOf } from "../job/job.ts";
import { REQUESTS_AT_ONCE } from "../job/store.ts";
import type { Locating } from "../local/locations.ts";
import { defaultFolder, fileOpener } from "../local/locations.ts";
import { OutputFolder } from "../local/output-folder.ts";
import type { FinishedJob } from "../local/run-job.ts";
import { RESULT_FILE } from "../results/result-file.ts";
import type { JobResult } from "../sweep/publish-part.ts";
import type { PinnedObject } from "./events.ts";
import { lastPart, s3Sink, s3Source, statusOf } from "./objects.ts";
import { INPUTS } from "./prefixes.ts";
import { s3Store } from "./s3-store.ts";
import type { FleetSettings } from "./settings.ts";
import type { Bill } from "./usage.ts";

export type FleetResult = JobResult & { used: Bill };

export class Transfers {
  private readonly s3: S3Client;
  private readonly fleet: FleetSettings;

  constructor(s3: S3Client, fleet: FleetSettings) {
    this.s3 = s3;
    this.fleet = fleet;
  }

  /** A path or an s3:// address, to read here. */
  async open(name: string, locating: Locating): Promise<Source> {
    const remote = await this.findAddress(name);
    return remote ? s3Source(this.s3, remote.bucket, remote) : fileOpener(locating)(name);
  }

  /** Puts a file among the fleet's inputs, under a key that its content decides, unless it is there already. */
  async send(name: string, locating: Locating): Promise<PinnedObject> {
    const { bucket, prefix } = this.fleet;
    const remote = await this.findAddress(name);
    const source = remote ? s3Source(this.s3, remote.bucket, remote) : await fileOpener(locating)(name);
    const key = `${prefix}${INPUTS}${remote ? digestOf(remote) : await sha256Of(source)}/${source.name}`;
    const present = await this.find(bucket, key);
    if (present) return present;
    if (remote) {
      // The copy is made with the caller's rights, so that the functions need none to any other bucket.
      const CopySource = [remote.bucket, ...remote.key.split("/")].map(encodeURIComponent).join("/");
      await this.s3.send(
        new CopyObjectCommand({ Bucket: bucket, Key: key, CopySource, CopySourceIfMatch: remote.etag }),
      );
    } else {
      await s3Sink(this.s3, bucket, "")(key, source.open());
    }
    return (await this.find(bucket, key)) as PinnedObject;
  }

  async hasResult(results: string): Promise<boolean> {
    return (await this.find(this.fleet.bucket, results + RESULT_FILE)) !== undefined;
  }

  /** Fetches a finished job's files into the folder that a local run would write. */
  async fetch(results: string, out?: string): Promise<FinishedJob<FleetResult>> {
    const store = s3Store(this.s3, this.fleet.bucket, results);
    const bytes = await store.get(RESULT_FILE);
    if (!bytes)
      throw new InputError(`The results under ${quote(results)} have been deleted. Run the job again.`);
    const result: FleetResult = JSON.parse(new TextDecoder().decode(bytes));
    const about =
      "input" in result
        ? { data: result.input.name, steps: result.steps.map(({ options }) => options) }
        : undefined;
    const output = new OutputFolder(out ?? defaultFolder(about, result.job), result.job);
    if (await output.finishedResult()) return { folder: output.path, result, reused: true };
    const ofCells = "ranking" in result ? (await store.list("cells")).map((name) => `cells/${name}`) : [];
    await output.claim();
    try {
      await output.publish((sink) =>
        pMap(
          [...result.files, ...ofCells],
          (name) => sink(name, s3Source(this.s3, this.fleet.bucket, { key: results + name }).open()),
          { concurrency: REQUESTS_AT_ONCE },
        ),
      );
    } finally {
      output.release();
    }
    return { folder: output.path, result, reused: false };
  }

  private async find(bucket: string, key: string): Promise<PinnedObject | undefined> {
    try {
      const found = await this.s3.send(new HeadObjectCommand({ Bucket: bucket, Key: key }));
      return { key, size: Number(found.ContentLength), etag: String(found.ETag), version: found.VersionId };
    } catch (error) {
      if (statusOf(error) === 404) return undefined;
      if (statusOf(error) !== 403) throw error;
      throw new InputError(
        `You may not read ${quote(key)} in the bucket ${quote(bucket)}. Check your AWS permissions.`,
      );
    }
  }

  private async findAddress(name: string): Promise<(PinnedObject & { bucket: string }) | undefined> {
    if (!name.startsWith("s3://")) return undefined;
    const [, bucket, key] = /^s3:\/\/([^/]+)\/(.+)$/s.exec(name) ?? [];
    const found = key && lastPart(key) && (await this.find(bucket, key));
    if (!found) throw new InputError(`There is no object ${JSON.stringify(name)}. Check the address.`);
    return { ...found, bucket };
  }
}
