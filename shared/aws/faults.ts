import type { Caught } from "./events.ts";

/** Ends a job for a reason that retrying cannot change. Its work is kept. */
export class JobStopped extends Error {
  override name = "JobStopped";
}

export const NEVER_RETRIED = ["InputError", "JobStopped"];

const LONGEST_CAUSE = 2000;

/** Lambda gives a function's error as JSON, and the workflow its own as text. */
function messageIn(cause: string): string {
  try {
    return JSON.parse(cause).errorMessage ?? cause;
  } catch {
    return cause;
  }
}

/** A caught error, for a person. */
export function explain({ Error: name, Cause }: Caught["error"]): string {
  const message = messageIn(Cause ?? "").slice(0, LONGEST_CAUSE);
  if (NEVER_RETRIED.includes(name)) return message;
  const remedy =
    name === "Runtime.OutOfMemory"
      ? 'Deploy the fleet with more "memory".'
      : "Resume the job once that is repaired.";
  return `A function kept failing with ${name} (${message}). ${remedy}`;
}
