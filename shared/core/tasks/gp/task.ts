import type { Task } from "../task.ts";
import type { GpAnswer } from "./answer.ts";
import { predictRows } from "./formula.ts";
import { paperMethod } from "./paper.ts";
import { termsMethod } from "./terms.ts";
import type { GpSettings } from "./workshop.ts";

export const geneticProgramming: Task<GpSettings, GpAnswer> = {
  methods: { terms: termsMethod, paper: paperMethod },
  predict: ({ answer }, rows) => predictRows(answer, rows, true),
};
