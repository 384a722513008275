import type { Task } from "../../../core/chain/task-search.ts";
import type { GpAnswer } from "./answer.ts";
import type { GpSettings } from "./context.ts";
import { predictRows } from "./formula.ts";
import { paperMethod } from "./paper.ts";
import { termsMethod } from "./terms.ts";

export const geneticProgramming: Task<GpSettings, GpAnswer> = {
  methods: { terms: termsMethod, paper: paperMethod },
  predict: ({ answer }, rows) => predictRows(answer, rows, true),
};
