import type { Opener } from "../job/ingest/draft.ts";
import type { Manifest } from "../job/ingest/manifest.ts";
import type { OpenJob } from "../job/open-job.ts";
import { publish, type Sink } from "../results/publish.ts";
import type { FileResult } from "../results/result-file.ts";
import { pagesOf, publishPage, publishRanking, type SweepResult } from "./publish.ts";

export type JobResult = FileResult | SweepResult;

/** Writes one part of a job's results, small enough for one function. Call it from part 0 until it gives the result. */
export async function publishPart(
  job: OpenJob,
  part: number,
  { manifest, open, sink }: { manifest: Manifest; open: Opener; sink: Sink },
): Promise<JobResult | undefined> {
  if (!("entries" in manifest)) {
    const { id, input, data } = manifest;
    return publish(job, { id, input, source: await open(data) }, sink);
  }
  if (part === pagesOf(manifest)) return publishRanking(job, manifest, sink);
  await publishPage(job, manifest, part, sink);
  return undefined;
}
