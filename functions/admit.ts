import { GetAccountSettingsCommand, LambdaClient } from "@aws-sdk/client-lambda";
import { jobsAhead, MOST_WAITS, secondsToWait, shareOut } from "../shared/aws/admission.ts";
import { PATIENT } from "../shared/aws/clients.ts";
import type { Admitted, Order } from "../shared/aws/events.ts";
import { JobStopped } from "../shared/aws/faults.ts";
import { Runs } from "../shared/aws/runs.ts";
import { fleetSettings } from "../shared/aws/settings.ts";
import { totalUsed } from "../shared/aws/usage.ts";

const settings = fleetSettings();
const lambda = new LambdaClient(PATIENT);
let runs: Runs | undefined;

interface Asking {
  order: Order & Partial<Admitted>;
  execution: string;
  stateMachine: string;
}

export async function handler({ order, execution, stateMachine }: Asking): Promise<Admitted> {
  const started = performance.now();
  const { ticket, waits = 0 } = order;
  if (waits >= MOST_WAITS)
    throw new JobStopped(`The job queued for days. To queue again: evoprep resume ${ticket}`);
  runs ??= new Runs(stateMachine);
  const [{ AccountLimit }, running] = await Promise.all([
    lambda.send(new GetAccountSettingsCommand()),
    runs.running(),
  ]);
  const { jobs, workers } = shareOut(settings, AccountLimit?.UnreservedConcurrentExecutions);
  const ahead = jobsAhead(execution, running);
  const wait = secondsToWait(ahead, jobs, waits);
  console.log({ event: wait > 0 ? "queued" : "admitted", ticket, ahead, workers });
  const own = {
    invocations: 1,
    transitions: wait > 0 ? 3 : 2,
    seconds: (performance.now() - started) / 1000,
  };
  return { ...order, wait, waits: waits + 1, workers, used: totalUsed([order.used ?? {}, own]) };
}
