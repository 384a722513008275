import type { Predictions } from "../learners/learner.ts";
import type { NewRows } from "../table/held-out.ts";
import { predictWith } from "../tasks/model.ts";
import type { Finding } from "../tasks/task.ts";

export const UNTOUCHED = "untouched";

export function baselinesFor([first]: Finding[], rows: NewRows): Record<string, Predictions> {
  return { [UNTOUCHED]: predictWith(first, rows, {}) };
}
