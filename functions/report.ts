import type { Caught, Order } from "../shared/aws/events.ts";
import { explain } from "../shared/aws/faults.ts";
import { s3, settings } from "../shared/aws/lambda-host.ts";
import { ERROR_FILE } from "../shared/aws/prefixes.ts";
import { s3Store } from "../shared/aws/s3-store.ts";

/** Leaves a failed job's cause where its results would have been. */
export async function handler({ ticket, results, error }: Order & Caught): Promise<null> {
  console.error({ event: "failed", ticket, ...error });
  const text = `Job ${ticket} failed. ${explain(error)}\n`;
  await s3Store(s3, settings.bucket, results).put(ERROR_FILE, Buffer.from(text));
  return null;
}
