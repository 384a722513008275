import type { TaskSearch } from "../../../core/chain/task-search.ts";
import { InputError } from "../../../core/errors.ts";
import { gather, mean, variance } from "../../../core/numeric/arrays.ts";
import { log } from "../../../core/numeric/portable-math.ts";
import { FLOAT_DIGITS } from "../../../core/programs/tree.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import type { GpAnswer } from "./answer.ts";
import type { GpSettings } from "./context.ts";
import { columnsRead, type FormulaModel, type FrontEntry, predictorOf } from "./formula.ts";
import { paperMethod } from "./paper.ts";
import { readableRivals } from "./rivals.ts";
import { scorecardMethod } from "./scorecard/method.ts";
import { termsMethod } from "./terms.ts";

export interface GpStep extends FormulaModel {
  task: "gp";
  /** The significant digits of a predicted number. Trees compute in 32-bit floats, so further digits would be noise. */
  digits: number;
  front?: FrontEntry[];
}

const DOUBLE_DIGITS = 17;

/** A target far from 0 needs more, since its leading digits are the same in every row. */
function digitsFor({ target, labelled }: Dataset): number {
  const values = gather(target.values, labelled);
  const leading = Math.floor(log(Math.abs(mean(values)) / Math.sqrt(variance(values))) / Math.LN10);
  return leading > 0 ? Math.min(DOUBLE_DIGITS, FLOAT_DIGITS + leading) : FLOAT_DIGITS;
}

export const search: TaskSearch<GpSettings, GpAnswer, GpStep> = {
  methods: { terms: termsMethod, scorecard: scorecardMethod, paper: paperMethod },
  fit: ({ dataset, answer: { inputs, formulas, front } }) => ({
    step: { task: "gp", inputs, formulas, digits: digitsFor(dataset), front },
    training: dataset,
  }),
  refit() {
    throw new InputError("This recipe holds its model, and needs no --train. Leave it out.");
  },
  estimatorOf: (step) => ({
    reads: columnsRead(step),
    predict: predictorOf(step, true),
    digits: step.digits,
  }),
  rivals: readableRivals,
};
