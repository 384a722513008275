import { LEAST_SECONDS } from "../shared/aws/allowances.ts";
import { conclude } from "../shared/aws/conclusion.ts";
import type { PinnedFiles, Running } from "../shared/aws/events.ts";
import { capReached } from "../shared/aws/faults.ts";
import { openJob, s3, settings, sliceSeconds } from "../shared/aws/lambda-host.ts";
import { renewLease } from "../shared/aws/lease.ts";
import { metered } from "../shared/aws/meter.ts";
import { s3Sink } from "../shared/aws/objects.ts";
import { objectOpener } from "../shared/aws/orders.ts";
import { MANIFEST_KEY } from "../shared/aws/prefixes.ts";
import type { Manifest } from "../shared/job/ingest/manifest.ts";
import { load } from "../shared/job/store.ts";
import type { Sink } from "../shared/results/publish.ts";
import { RESULT_FILE } from "../shared/results/result-file.ts";
import { publishPart } from "../shared/sweep/publish-part.ts";

type Publishing = Running & { page?: number; digest?: string };

/** Publishes part after part for one slice of time. The digest appears once all are written. */
export const handler = metered(async ({ page = 0, ...running }: Publishing, meter): Promise<Publishing> => {
  meter.add({ transitions: 1 });
  const pauseAt = Date.now() + 1000 * sliceSeconds();
  if (page > 0) await renewLease(running.run);
  const job = await openJob(running);
  const { manifest, files } = await load<{ manifest: Manifest; files: PinnedFiles }>(job.store, MANIFEST_KEY);
  const write = s3Sink(s3, settings.bucket, running.results);
  // result.json is left to `conclude`, which adds the bill.
  const sink: Sink = async (name, content) => (name === RESULT_FILE ? undefined : write(name, content));
  for (let next = page; ; next++) {
    const isSpent = meter.secondsLeft < LEAST_SECONDS;
    // Pausing first puts this call's requests on the bill.
    if (next > page && (isSpent || Date.now() >= pauseAt))
      return { ...running, page: next, ...meter.reading() };
    if (isSpent) throw capReached(running, settings.stack);
    const result = await publishPart(job, next, { manifest, open: objectOpener(files), sink });
    if (!result) continue;
    await conclude(running, result, meter);
    return { ...running, digest: result.digest };
  }
});
