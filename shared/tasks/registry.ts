import * as z from "zod";
import type { Searches } from "../core/chain/task-search.ts";
import { unknownName } from "../core/errors.ts";
import type { SearchOptions, SharedOptions } from "../options/schemas.ts";
import { searchSchema, sharedSchema } from "../options/schemas.ts";
import { oneOf } from "../options/validation.ts";
import { autoTask } from "./auto/index.ts";
import { constructTask } from "./construct/index.ts";
import type { TaskDefinition } from "./definition.ts";
import { gpTask } from "./gp/index.ts";
import { pipelineTask } from "./pipeline/index.ts";
import { sampleTask } from "./sample/index.ts";
import { selectTask } from "./select/index.ts";
import { weightTask } from "./weight/index.ts";

/** Each under the name of its folder. */
const TASKS = {
  auto: autoTask,
  construct: constructTask,
  select: selectTask,
  sample: sampleTask,
  weight: weightTask,
  pipeline: pipelineTask,
  gp: gpTask,
};

export type TaskName = keyof typeof TASKS;

/** How one task searches. For several tasks, it has the options of all of them. */
export type StepOptions<Name extends TaskName = TaskName> = SearchOptions &
  Partial<ValuesOf<Merged<(typeof TASKS)[Name]["options"]["shape"]>>>;

type ValuesOf<Shape> = { [Option in keyof Shape]: z.infer<Shape[Option]> };

type Merged<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

export type TaskOptions<Name extends TaskName = TaskName> = SharedOptions & StepOptions<Name>;

export const definitions: Record<string, TaskDefinition> = TASKS;

export const searches: Searches = Object.fromEntries(
  Object.entries(definitions).map(([name, { search }]) => [name, search]),
);

export function stepSchemaOf(task: string): z.ZodObject {
  if (!Object.hasOwn(definitions, task)) throw unknownName("task", task, Object.keys(definitions));
  const { presets, options, search, plansItself } = definitions[task];
  if (plansItself) return z.strictObject(options.shape).partial();
  return z
    .strictObject({
      preset: oneOf("preset", presets, "A paper's method and settings"),
      method: oneOf("method", search.methods, "How the task is done"),
      ...searchSchema.shape,
      ...options.shape,
    })
    .partial();
}

export function taskSchemaOf(task: string): z.ZodObject {
  return sharedSchema.extend(stepSchemaOf(task).shape);
}
