import type { Check } from "./check.ts";

const BINS = 10;

export interface CalibrationBin {
  predicted: number;
  observed: number;
  rows: number;
}

/** How often a probability came true: the positive class's of two, else the predicted class's. */
export function calibrationOf(checks: Check[], name: string): CalibrationBin[] {
  const bins = Array.from({ length: BINS }, () => ({ predicted: 0, observed: 0, rows: 0 }));
  for (const { truth, predictions } of checks) {
    const { values: answers, classCount, positive } = truth;
    const { values, probabilities } = predictions[name];
    for (let row = 0; row < answers.length && probabilities.length > 0; row++) {
      const label = classCount === 2 ? positive : values[row];
      const probability = probabilities[label * answers.length + row];
      const bin = bins[Math.min(BINS - 1, Math.floor(probability * BINS))];
      bin.predicted += probability;
      bin.observed += +(answers[row] === label);
      bin.rows++;
    }
  }
  return bins
    .filter(({ rows }) => rows > 0)
    .map(({ predicted, observed, rows }) => ({
      predicted: predicted / rows,
      observed: observed / rows,
      rows,
    }));
}
