import type { Keeping, Learner, LearnerContext, Predictor, TrainingSet } from "./learner.ts";
import { wholeFold } from "./learner.ts";

interface HeldRows<Values> {
  rows: TrainingSet;
  context: LearnerContext<Values>;
}

/** For a model that is made again from its training rows. */
export function keepingRows<Values>(
  predictor: (held: HeldRows<Values>) => Predictor,
): Keeping<Values, HeldRows<Values>> {
  return { holdsRows: true, fit: (rows, context) => ({ rows, context }), predictor };
}

/** The learner's own way to keep a model, or else one that keeps the rows. */
export function keepingOf<Values>(learner: Learner<Values>): Keeping<Values> {
  const byRefitting = keepingRows<Values>(({ rows, context }) => {
    const [fold, training] = wholeFold(rows);
    return (validation) => learner.prepare({ ...fold, validation }, context)(training);
  });
  return learner.keep ?? byRefitting;
}
