import type { Predictions } from "../core/learners/learner.ts";

export const PREDICTION_COLUMN = "prediction";

/** With probabilities for these classes, which may be none. */
export function predictionColumns(classes: string[]): string[] {
  return [PREDICTION_COLUMN, ...classes.map((label) => `probability_${label}`)];
}

/** A list of cells for the prediction, and for each class's probability if those are wanted. */
export function predictionCells(
  { values, probabilities }: Predictions,
  { classes, digits, withProbabilities }: { classes: string[]; digits?: number; withProbabilities: boolean },
): string[][] {
  const cellsOf = (start: number, numbers: Float64Array, show: (value: number) => string): string[] => {
    const cells: string[] = [];
    for (let row = 0; row < values.length; row++) cells.push(show(numbers[start + row]));
    return cells;
  };
  if (classes.length === 0) return [cellsOf(0, values, (value) => String(withDigits(value, digits)))];
  const shown = withProbabilities ? classes : [];
  return [
    cellsOf(0, values, (label) => classes[label]),
    ...shown.map((_, label) => cellsOf(label * values.length, probabilities, String)),
  ];
}

export function withDigits(value: number, digits: number | undefined): number {
  return digits ? Number(value.toPrecision(digits)) : value;
}
