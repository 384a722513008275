import { InputError } from "../../core/errors.ts";
import { pickOptions, type SharedOptions, sharedSchema } from "../../options/schemas.ts";
import { parseOptions } from "../../options/validation.ts";
import type { StepOptions } from "../../tasks/registry.ts";
import { definitions, stepSchemaOf, taskSchemaOf } from "../../tasks/registry.ts";

/** A task or a chain with its options, checked as far as they can be without the table. */
export interface Request {
  shared: SharedOptions;
  steps: (StepOptions & { task: string })[];
}

export function taskRequest(task: string, given: object): Request {
  const options = parseOptions(taskSchemaOf(task), given);
  return {
    shared: pickOptions(sharedSchema, options),
    steps: [{ ...pickOptions(stepSchemaOf(task), options), task }],
  };
}

function chainRequest(steps: unknown, given: object): Request {
  if (!Array.isArray(steps) || steps.length === 0 || steps.some((step) => typeof step?.task !== "string")) {
    throw new InputError('"steps" must be a list of objects, each with a "task" and that task\'s options.');
  }
  const parsed = steps.map(({ task, ...options }) => ({
    ...parseOptions(stepSchemaOf(task), options),
    task,
  }));
  const whole = parsed.find(({ task }) => definitions[task].plansItself);
  if (whole && parsed.length > 1)
    throw new InputError(
      `${whole.task} chooses its own steps, so it cannot be part of a chain. Run it alone.`,
    );
  const early = parsed.slice(0, -1).find(({ task }) => definitions[task].endsChain);
  if (early)
    throw new InputError(
      `In a chain, ${early.task} must be the last step. Its output is for the model alone.`,
    );
  return { shared: parseOptions(sharedSchema, given), steps: parsed };
}

/** Options with a `task`, or with a chain of `steps`, as a job file holds them. */
export function parseRequest({ task, steps, ...options }: Record<string, unknown>): Request {
  if (typeof task === "string" && steps === undefined) return taskRequest(task, options);
  if (task === undefined && steps !== undefined) return chainRequest(steps, options);
  throw new InputError('A job needs either a "task", such as "select", or a list of "steps".');
}
