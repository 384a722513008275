import { InputError, quote } from "../errors.ts";
import { argsort, gather, range, tally } from "../numeric/arrays.ts";
import { type Random, shuffle } from "../numeric/random.ts";
import type { Dataset } from "./dataset.ts";

/** Rows of the table, each list in ascending order. */
export interface Split {
  train: Int32Array;
  validation: Int32Array;
}

const LEAST_REGRESSION_ROWS_A_FOLD = 2;

/** Refuses a table on which some fold's score would be undefined. */
export function checkFolds({ target, labelled }: Dataset, folds: number): void {
  if (target.problem === "regression") {
    const needed = folds * LEAST_REGRESSION_ROWS_A_FOLD;
    if (labelled.length >= needed) return;
    throw new InputError(
      `${folds} folds need ${needed} rows with a target, but there are ${labelled.length}. Add rows or lower --folds.`,
    );
  }
  const sizes = tally(target.values, target.classes.length);
  const least = Math.min(...sizes);
  if (least >= folds) return;
  const remedy =
    least > 1 ? `Use --folds ${least}` : "Add rows to it, merge it with another class or remove it";
  throw new InputError(
    `Class ${quote(target.classes[sizes.indexOf(least)])} of ${quote(target.name)} has only ${least} ` +
      `row${least > 1 ? "s" : ""}, too few for ${folds} folds. ${remedy}.`,
  );
}

/**
 * Rows are ordered by target, and each run of `folds` rows is dealt out one to a fold. That spreads
 * every class, or the range of a numeric target, evenly.
 */
export function stratifiedFolds({ target, labelled }: Dataset, folds: number, random: Random): Split[] {
  const shuffled = shuffle(labelled.slice(), random);
  const foldOf = new Int32Array(target.values.length);
  const deal = range(folds);
  for (const [place, position] of argsort(gather(target.values, shuffled)).entries()) {
    // Classes are shuffled within already, and a fixed deal puts even the smallest in every fold.
    if (place % folds === 0 && target.problem === "regression") shuffle(deal, random);
    foldOf[shuffled[position]] = deal[place % folds];
  }
  return Array.from({ length: folds }, (_, fold) => ({
    train: labelled.filter((row) => foldOf[row] !== fold),
    validation: labelled.filter((row) => foldOf[row] === fold),
  }));
}
