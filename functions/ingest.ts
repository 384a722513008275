import { INPUT_KEY, type StartedJob, type StoredInput } from "../shared/aws/events.ts";
import { bucket, s3, storeOf } from "../shared/aws/lambda-host.ts";
import { s3Source } from "../shared/aws/objects.ts";
import { ingest, storeJob } from "../shared/job/ingest.ts";
import { parseRequest } from "../shared/job/request.ts";
import { save } from "../shared/job/store.ts";

export async function handler({ data, ...options }: { data: string }): Promise<StartedJob> {
  const request = parseRequest(options);
  const { id, input, ...draft } = await ingest(request, s3Source(s3, bucket, data));
  await storeJob(storeOf(id), draft);
  await save(storeOf(id), INPUT_KEY, { key: data, input } satisfies StoredInput);
  return { job: id, shards: request.shared.shards ?? 1 };
}
