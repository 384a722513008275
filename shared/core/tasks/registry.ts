import { sampling } from "./sampling.ts";
import { selection } from "./selection.ts";
import type { Answer, Task } from "./task.ts";
import { weighting } from "./weighting.ts";

export type TaskName = Answer["task"];

export const tasks: Record<TaskName, Task> = { select: selection, sample: sampling, weight: weighting };
