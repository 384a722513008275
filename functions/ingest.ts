import { checkJobFits } from "../shared/aws/capacity.ts";
import {
  type Admitted,
  MANIFEST_KEY,
  type Running,
  STATE_KEY,
  type TicketState,
} from "../shared/aws/events.ts";
import { settings, startMeter, storeOf } from "../shared/aws/lambda-host.ts";
import { objectOpener, readOrder } from "../shared/aws/orders.ts";
import { dollarsOf, NOTHING_USED } from "../shared/aws/usage.ts";
import { unseal } from "../shared/job/checksum.ts";
import { forgetFailures } from "../shared/job/failures.ts";
import { storeJob } from "../shared/job/ingest/draft.ts";
import { ingest } from "../shared/job/ingest/manifest.ts";
import { save } from "../shared/job/store.ts";

export async function handler(order: Admitted): Promise<Running & { round: [] }> {
  const { ticket, results, workers } = order;
  const meter = startMeter(1, order.used);
  const { spec, files, costCap, timeLimit, shards } = await readOrder(order);
  const { manifest, ...draft } = await ingest(spec, objectOpener(files));
  checkJobFits(draft, settings.memory);
  const job = `${ticket}/${manifest.id}`;
  const store = storeOf(job);
  await Promise.all([
    storeJob(store, draft),
    save(store, MANIFEST_KEY, { manifest, files }),
    forgetFailures(store),
  ]);
  const earlier = await storeOf(ticket).get(STATE_KEY);
  const usedBefore = earlier ? unseal<TicketState>(earlier, "The job's state").used : NOTHING_USED;
  console.log({ event: "ingested", ticket, job, cells: draft.job.cells.length });
  const spending = { costCap, spentBefore: dollarsOf(usedBefore, settings.memory), used: meter(usedBefore) };
  return {
    ...spending,
    ticket,
    results,
    workers,
    job,
    timeLimit,
    shards,
    sweep: "entries" in manifest,
    rounds: 0,
    round: [],
  };
}
