import { MANIFEST_KEY, type PinnedFiles, type Running } from "../shared/aws/events.ts";
import { openJob, s3, settings, sliceSeconds, startMeter } from "../shared/aws/lambda-host.ts";
import { s3Sink } from "../shared/aws/objects.ts";
import { objectOpener } from "../shared/aws/orders.ts";
import { ERROR_FILE } from "../shared/aws/prefixes.ts";
import { s3Store } from "../shared/aws/s3-store.ts";
import { billOf } from "../shared/aws/usage.ts";
import type { Manifest } from "../shared/job/ingest/manifest.ts";
import { load } from "../shared/job/store.ts";
import type { Sink } from "../shared/results/publish.ts";
import { RESULT_FILE } from "../shared/results/result-file.ts";
import { toJson } from "../shared/results/stored-json.ts";
import { publishPart } from "../shared/sweep/publish-part.ts";

type Publishing = Running & { part?: number; digest?: string };

/** Publishes part after part for one slice of time. The digest appears once all are written. */
export async function handler({ part = 0, ...running }: Publishing): Promise<Publishing> {
  const meter = startMeter(2, running.used);
  const pauseAt = Date.now() + 1000 * sliceSeconds();
  const job = await openJob(running);
  const { manifest, files } = await load<{ manifest: Manifest; files: PinnedFiles }>(job.store, MANIFEST_KEY);
  const write = s3Sink(s3, settings.bucket, running.results);
  // The result is held back, to get the bill.
  const sink: Sink = async (name, content) => (name === RESULT_FILE ? undefined : write(name, content));
  for (let next = part; ; next++) {
    if (next > part && Date.now() >= pauseAt) return { ...running, part: next, used: meter() };
    const result = await publishPart(job, next, { manifest, open: objectOpener(files), sink });
    if (!result) continue;
    await s3Store(s3, settings.bucket, running.results).remove(ERROR_FILE);
    const used = billOf(meter({ transitions: 1, writes: 1 }), settings.memory);
    await write(RESULT_FILE, [toJson({ ...result, used })]);
    console.log({ event: "published", ticket: running.ticket, ...used });
    return { ...running, digest: result.digest, used };
  }
}
