import { InputError } from "../core/errors.ts";
import type { Dataset } from "../core/table/dataset.ts";
import { checkFolds, mostFolds, usualFolds, verdictSplits } from "../core/table/splits.ts";

/** The outer folds that the table allows. Asking for too many is an error, but the default is lowered until it fits. */
export function resolveCheck(
  dataset: Dataset,
  asked: number | undefined,
  seed: number,
  notes: string[],
): number {
  if (asked === 0) return 0;
  if (asked === 1) throw new InputError("--check needs at least 2 folds, or 0 to skip the verdict.");
  if (asked && !dataset.folds) checkFolds(dataset, asked, "--check");
  for (let folds = asked ?? usualFolds(dataset); folds >= 2; folds--) {
    const splits = verdictSplits(dataset, folds, seed);
    const searchable = splits.every(({ train }) => mostFolds({ ...dataset, labelled: train }) >= 2);
    if (searchable && (dataset.folds ? splits.length >= 2 : splits.length === folds)) return splits.length;
    if (asked) break;
  }
  const cause = "the rows cannot be split so that every outer fold has enough of every class";
  if (asked) throw new InputError(`--check ${asked} cannot work: ${cause}. Lower it, or use 0.`);
  notes.push(`There will be no verdict: ${cause}.`);
  return 0;
}
