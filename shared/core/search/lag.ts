import { mean, variance } from "../numeric/arrays.ts";

/** The normal quantile for a one-sided test at 5%. */
const CLEAR_ERRORS = 1.645;
/** Repeated folds score the same rows again, so they do not shrink the error further than this many would. */
const MOST_INDEPENDENT_FOLDS = 5;

/** How far one candidate's loss is above another's, with its standard error. */
export interface Lag {
  gap: number;
  error: number;
}

/** From the two candidates' losses on the same folds. */
export function lagBehind(losses: number[], others: number[]): Lag {
  const gaps = losses.map((loss, fold) => loss - others[fold]);
  const degrees = Math.max(1, Math.min(gaps.length, MOST_INDEPENDENT_FOLDS) - 1);
  return { gap: mean(gaps), error: Math.sqrt(variance(gaps) / degrees) || 0 };
}

export function isClear({ gap, error }: Lag): boolean {
  return gap > CLEAR_ERRORS * error;
}
