import * as z from "zod";
import { INPUT_KEY, type StartedJob, type StoredInput } from "../shared/aws/events.ts";
import { bucket, s3, storeOf } from "../shared/aws/lambda-host.ts";
import { s3Source } from "../shared/aws/objects.ts";
import { type TaskName, tasks } from "../shared/core/tasks/registry.ts";
import { ingest, storeJob } from "../shared/job/ingest.ts";
import { taskSchema } from "../shared/job/options.ts";
import { save } from "../shared/job/store.ts";
import { oneOf, parseOptions } from "../shared/job/validation.ts";

const requestSchema = taskSchema.extend({
  task: oneOf("task", tasks, "What to search for"),
  data: z.string("must be the table's key in the bucket"),
});

export async function handler(request: unknown): Promise<StartedJob> {
  const { task, data, ...options } = parseOptions(requestSchema, request);
  const { id, input, ...draft } = await ingest(task as TaskName, s3Source(s3, bucket, data), options);
  await storeJob(storeOf(id), draft);
  await save(storeOf(id), INPUT_KEY, { key: data, input } satisfies StoredInput);
  return { job: id, shards: options.shards ?? 1 };
}
