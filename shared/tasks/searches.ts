import type { Task } from "../core/chain/task-search.ts";
import { geneticProgramming } from "./gp/search/index.ts";
import { pipelineSearch } from "./pipeline/search/index.ts";
import { sampling } from "./sample/search/index.ts";
import { selection } from "./select/search/index.ts";
import { weighting } from "./weight/search/index.ts";

export const tasks: Record<string, Task> = {
  select: selection,
  sample: sampling,
  weight: weighting,
  pipeline: pipelineSearch,
  gp: geneticProgramming,
};
