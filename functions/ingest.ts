import { functionRoom } from "../shared/aws/capacity.ts";
import type { Running, Started } from "../shared/aws/events.ts";
import { settings, storeOf } from "../shared/aws/lambda-host.ts";
import { metered } from "../shared/aws/meter.ts";
import { objectOpener, readOrder } from "../shared/aws/orders.ts";
import { MANIFEST_KEY } from "../shared/aws/prefixes.ts";
import { NO_EXPERIENCE } from "../shared/aws/rounds.ts";
import { isScoring } from "../shared/aws/scoring.ts";
import { forgetFailures } from "../shared/job/failures.ts";
import { storeJob } from "../shared/job/ingest/draft.ts";
import { ingest } from "../shared/job/ingest/manifest.ts";
import { checkJobFits } from "../shared/job/ingest/memory.ts";
import { save } from "../shared/job/store.ts";

export const handler = metered(
  async (order: Started, meter): Promise<Running | (Started & { scoring: true })> => {
    const { ticket, run, results, usedBefore } = order;
    meter.add({ transitions: 1 });
    const { spec, files, costCap: allowance, timeLimit, shards } = await readOrder(order);
    if (isScoring(spec)) return { ...order, scoring: true, allowance, ...meter.reading() };
    const { manifest, ...draft } = await ingest(spec, objectOpener(files));
    checkJobFits(draft, functionRoom(settings.memory));
    const job = `${order.folder}/${manifest.id}`;
    const store = storeOf(job);
    await Promise.all([
      storeJob(store, draft),
      save(store, MANIFEST_KEY, { manifest, files }),
      forgetFailures(store),
    ]);
    console.log({ event: "ingested", ticket, job, cells: draft.job.cells.length });
    const about = { job, timeLimit, shards, sweep: "entries" in manifest, experience: NO_EXPERIENCE };
    return { ticket, run, results, usedBefore, allowance, ...about, ...meter.reading() };
  },
);
