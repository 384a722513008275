import { INPUT_KEY, type JobEvent, type StoredInput } from "../shared/aws/events.ts";
import { bucket, openJob, s3 } from "../shared/aws/lambda-host.ts";
import { s3Sink, s3Source } from "../shared/aws/objects.ts";
import { RESULTS_PREFIX } from "../shared/aws/prefixes.ts";
import { publish } from "../shared/job/publish.ts";
import { reduce } from "../shared/job/reduce.ts";
import { load } from "../shared/job/store.ts";

export async function handler({ job: id }: JobEvent): Promise<{ results: string; digest: string }> {
  const job = await openJob(id);
  const { key, input } = await load<StoredInput>(job.store, INPUT_KEY);
  const results = `${RESULTS_PREFIX}${id}/`;
  const source = s3Source(s3, bucket, key);
  const { digest } = await publish(await reduce(job, 0), { id, input, source }, s3Sink(s3, bucket, results));
  return { results, digest };
}
