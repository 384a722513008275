import type { TaskDefinition } from "./definition.ts";
import { gpTask } from "./gp.ts";
import { pipelineTask } from "./pipeline.ts";
import { sampleTask } from "./sample.ts";
import { selectTask } from "./select.ts";
import { weightTask } from "./weight.ts";

export const definitions: Record<string, TaskDefinition> = {
  select: selectTask,
  sample: sampleTask,
  weight: weightTask,
  pipeline: pipelineTask,
  gp: gpTask,
};
