import type { TaskDefinition } from "./definition.ts";
import { gpTask } from "./gp/index.ts";
import { pipelineTask } from "./pipeline/index.ts";
import { sampleTask } from "./sample/index.ts";
import { selectTask } from "./select/index.ts";
import { weightTask } from "./weight/index.ts";

export const definitions: Record<string, TaskDefinition> = {
  select: selectTask,
  sample: sampleTask,
  weight: weightTask,
  pipeline: pipelineTask,
  gp: gpTask,
};
