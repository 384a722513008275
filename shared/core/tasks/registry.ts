import { geneticProgramming } from "./gp/task.ts";
import { pipelineSearch } from "./pipeline/task.ts";
import { sampling } from "./sampling/task.ts";
import { selection } from "./selection/task.ts";
import type { Task } from "./task.ts";
import { weighting } from "./weighting/task.ts";

export const tasks: Record<string, Task> = {
  select: selection,
  sample: sampling,
  weight: weighting,
  pipeline: pipelineSearch,
  gp: geneticProgramming,
};
