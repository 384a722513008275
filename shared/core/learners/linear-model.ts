import { dot } from "../numeric/arrays.ts";
import type { Keeping } from "./learner.ts";
import type { OutputLayout } from "./outputs.ts";
import { labelOf, predictOutputs } from "./outputs.ts";

/** Scores that are weighted sums of the columns. Measured from centres, large columns lose no digits. */
export interface LinearModel {
  outputs: OutputLayout;
  centres: Float64Array;
  /** For each output: its score at the centres, and its slope along each column. */
  levels: number[];
  slopes: Float64Array[];
}

export const keptLinearModel: Pick<Keeping<unknown, LinearModel>, "predictor" | "coefficients"> = {
  predictor:
    ({ outputs, centres, levels, slopes }) =>
    (matrix) => {
      const { rows, values } = matrix;
      const scores = new Float64Array(levels.length * rows);
      for (let output = 0; output < levels.length; output++) {
        scores.fill(levels[output], output * rows, (output + 1) * rows);
        for (let column = 0; column < centres.length; column++) {
          const [slope, centre] = [slopes[output][column], centres[column]];
          for (let row = 0; row < rows; row++)
            scores[output * rows + row] += slope * (values[column * rows + row] - centre);
        }
      }
      return predictOutputs(outputs, scores, matrix);
    },
  coefficients: ({ outputs, centres, levels, slopes }) =>
    slopes.map((own, output) => ({
      label: labelOf(outputs, output),
      intercept: levels[output] - dot(own, centres),
      slopes: own,
    })),
};
