import { type Context, createContext, Script } from "node:vm";
import { InputError } from "../core/errors.ts";

/** With the fleet's slice, this fits into Lambda's 15 minutes. */
export const DEFAULT_TIME_LIMIT = 600;

export class TimeLimitError extends InputError {}

let sandbox: { script: Script; context: Context } | undefined;

/**
 * Runs `work`, and breaks into it `limit` seconds after its `slice` should have ended.
 * A script's timeout is the only thing that can stop a loop on its own thread.
 */
export function withinTimeLimit<Value>(work: () => Value, limit: number | undefined, slice = 0): Value {
  if (limit === undefined) return work();
  sandbox ??= { script: new Script("work()"), context: createContext() };
  sandbox.context.work = work;
  try {
    return sandbox.script.runInContext(sandbox.context, { timeout: Math.ceil(1000 * (limit + slice)) });
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new TimeLimitError(
      `A generation was still being scored after ${limit} s. If a plug-in is stuck, repair it. ` +
        "If the model is only slow, resume the job with more --shards or a higher --time-limit.",
    );
  } finally {
    sandbox.context.work = undefined;
  }
}
