import { StoreError } from "../job/store.ts";
import type { Caught } from "./events.ts";
import { dollarsText } from "./usage.ts";

/** Ends a job for a reason that retrying cannot change. Its work is kept. */
export class JobStopped extends Error {
  override name = "JobStopped";
}

const SERVICE_FAULT = "ServiceFault";
/** Errors whose messages are already written for the user. */
const EXPLAINED = ["InputError", "JobStopped"];
const LONGEST_CAUSE = 2000;

export const resumeCommand = (ticket: string, stack: string): string =>
  `evoprep resume ${ticket} --fleet ${stack}`;

export const goOnWith = (ticket: string, stack: string): string =>
  `Its work is saved; go on with: ${resumeCommand(ticket, stack)}`;

export function capReached(
  { ticket, allowance }: { ticket: string; allowance: number },
  stack: string,
): JobStopped {
  return new JobStopped(
    `The job reached its cost cap of ${dollarsText(allowance)}, or is too near it for more work. ${goOnWith(ticket, stack)}`,
  );
}

/** The workflow sees only an error's name, so a fault of AWS or of the network gets one name. */
export function nameServiceFault(error: unknown): unknown {
  const root = error instanceof StoreError ? error.cause : error;
  if (!(root instanceof Error)) return error;
  const { $metadata, syscall, code } = root as NodeJS.ErrnoException & {
    $metadata?: { httpStatusCode?: number };
  };
  const isRefusal = [403, 404].includes($metadata?.httpStatusCode ?? 0);
  const isTemporary = $metadata
    ? !isRefusal
    : syscall || code === "ECONNRESET" || root.name === "TimeoutError";
  return isTemporary
    ? Object.assign(new Error(`${root.name}: ${root.message}`), { name: SERVICE_FAULT })
    : error;
}

/** Lambda gives a function's error as JSON, and the workflow its own as text. */
function messageIn(cause: string): string {
  try {
    return JSON.parse(cause).errorMessage ?? cause;
  } catch {
    return cause;
  }
}

/** The kernel kills a process that passes its memory, and Node aborts when its heap is full. */
function isOutOfMemory({ Error: name, Cause = "" }: Caught["error"]): boolean {
  return (
    name === "Runtime.OutOfMemory" || (name === "Runtime.ExitError" && /signal: (killed|aborted)/.test(Cause))
  );
}

export function isTimeout({ Error: name, Cause = "" }: Caught["error"]): boolean {
  return (
    ["Sandbox.Timedout", "States.Timeout"].includes(name) ||
    (name === "Lambda.Unknown" && /timed out/.test(Cause))
  );
}

/** A step does the same work each time, so trying again helps only if the fault came from outside it. */
export function isTransient(error: Caught["error"]): boolean {
  const isOutside = error.Error === SERVICE_FAULT || /^(Lambda\.|Runtime\.ExitError$)/.test(error.Error);
  return isOutside && !isOutOfMemory(error) && !isTimeout(error);
}

/** A caught error, for a person. */
export function explain(error: Caught["error"]): string {
  const message = messageIn(error.Cause ?? "").slice(0, LONGEST_CAUSE);
  if (EXPLAINED.includes(error.Error)) return message;
  const remedy = isOutOfMemory(error)
    ? 'Deploy the fleet with more "memory".'
    : isTimeout(error)
      ? "A function has 15 minutes, so use fewer rows or more --shards."
      : "Resume the job once that is repaired.";
  return `A function failed with ${error.Error} (${message}). ${remedy}`;
}
