import { orderFor, type UploadRecord } from "../shared/aws/inbox.ts";
import { Runs } from "../shared/aws/runs.ts";
import { fleetSettings } from "../shared/aws/settings.ts";

const settings = fleetSettings();
const runs = new Runs(process.env.EVOPREP_STATE_MACHINE as string);

/** Starts a job for each upload in a queue's messages. S3's test message has no records. */
export async function handler({ Records: messages }: { Records: { body: string }[] }): Promise<null> {
  for (const record of messages.flatMap(({ body }): UploadRecord[] => JSON.parse(body).Records ?? [])) {
    const order = orderFor(record, settings);
    if (!order) continue;
    await runs.start(order, 1);
    console.log({ event: "upload", ticket: order.ticket, key: order.upload?.key });
  }
  return null;
}
