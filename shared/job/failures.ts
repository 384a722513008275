// A failed cell is set aside, so that a sweep's other cells finish. Resuming the job tries it again.
import pMap from "p-map";
import { FAILURES, failureKey, outcomeKey } from "./keys.ts";
import type { Work } from "./messages.ts";
import type { OpenJob } from "./open-job.ts";
import { load, REQUESTS_AT_ONCE, type Store, save } from "./store.ts";

/** Fails the cell that `work` had reached, which is that of its first unit with no outcome, and returns it. */
export async function abandon(
  { store, units }: OpenJob,
  work: Work,
  cause: string,
): Promise<number | undefined> {
  for (let unit = work.unit; unit < work.end; unit++) {
    if (await store.get(outcomeKey(unit))) continue;
    const { cell } = units.spanOf(unit);
    await save(store, failureKey(cell), cause);
    return cell;
  }
  return undefined;
}

export function failureOf(store: Store, cell: number): Promise<string> {
  return load(store, failureKey(cell));
}

export async function forgetFailures(store: Store): Promise<void> {
  await pMap(await store.list(FAILURES), (cell) => store.remove(failureKey(Number(cell))), {
    concurrency: REQUESTS_AT_ONCE,
  });
}
