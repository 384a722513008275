// A running job calls the function versions that it started with, so a deployment keeps the old ones.
// They are deleted here, once no job can call them.
import { isDeepStrictEqual } from "node:util";
import type { Account } from "./account.ts";
import type { Ledger } from "./ledger.ts";

/** Until then a deployment may still be rolled back. */
const SETTLING_MILLISECONDS = 3_600_000;

export async function pruneVersions(ledger: Ledger, account: Account): Promise<void> {
  const { versions } = account;
  if (!ledger.deployment || !isDeepStrictEqual(ledger.deployment.versions, versions))
    ledger.deployment = { versions, since: Date.now() };
  const { deployment, leases } = ledger;
  const isSettled = Date.now() - deployment.since > SETTLING_MILLISECONDS;
  if (deployment.isPruned || !isSettled || leases.some(({ since }) => since < deployment.since)) return;
  // Jobs matter more, so a failure here waits for the next review.
  deployment.isPruned = await account.deleteOlderVersions().catch((error) => {
    console.error({ event: "not pruned", error });
    return false;
  });
}
