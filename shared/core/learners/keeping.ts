import type { Keeping, Learner, LearnerContext, TrainingSet } from "./learner.ts";
import { wholeFold } from "./learner.ts";

export interface HeldRows<Values> {
  rows: TrainingSet;
  context: LearnerContext<Values>;
}

/** The learner's own way to keep a model, or else one that keeps the rows. */
export function keepingOf<Values>(learner: Learner<Values>): Keeping<Values> {
  const byRefitting: Keeping<Values, HeldRows<Values>> = {
    holdsRows: true,
    fit: (rows, context) => ({ rows, context }),
    predictor({ rows, context }) {
      const [fold, training] = wholeFold(rows);
      return (validation) => learner.prepare({ ...fold, validation }, context)(training);
    },
  };
  return learner.keep ?? byRefitting;
}
