import { S3Client } from "@aws-sdk/client-s3";
import { OpenJob } from "../job/open-job.ts";
import type { Store } from "../job/store.ts";
import { WORK_PREFIX } from "./prefixes.ts";
import { s3Store } from "./s3-store.ts";

export const s3: S3Client = new S3Client();
export const bucket: string = process.env.EVOPREP_BUCKET ?? "";

let warm: { id: string; job: OpenJob } | undefined;

export function storeOf(id: string): Store {
  return s3Store(s3, bucket, `${WORK_PREFIX}${id}/`);
}

/** A warm function keeps its latest job, with the table and the prepared fold. */
export async function openJob(id: string): Promise<OpenJob> {
  if (warm?.id !== id) warm = { id, job: await OpenJob.from(storeOf(id)) };
  return warm.job;
}
