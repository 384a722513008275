// Karakatič, EvoPreprocess (2020), section 2.1: a gene for each training row, and one more for the scale.

import { type FoldScheme, weightsByRow } from "../../../core/methods/fold-winners.ts";
import { mean, sum } from "../../../core/numeric/arrays.ts";
import { unitCube } from "../../../core/optimizers/unit-cube.ts";
import type { Weighting } from "../../../core/resampling/weights.ts";
import type { Settings } from "../../../core/settings.ts";

/** The paper's genes span [0, 2], and a weight is gene × scale / 2. Ours span [0, 1]. */
const GREATEST_WEIGHT = 2;

export const paperWeighting: FoldScheme<Settings, Float32Array, Weighting> = {
  encode(_context, { train: { length: rows } }) {
    const weights = new Float64Array(rows);
    const choice = { weights };
    return {
      space: unitCube(rows + 1),
      sizeOf: () => sum(weights),
      decode(genome) {
        const scale = GREATEST_WEIGHT * genome[rows];
        for (let row = 0; row < rows; row++) weights[row] = genome[row] * scale;
        return choice;
      },
    };
  },

  reduce: ({ dataset }, folds) => ({
    weights: Float64Array.from(weightsByRow(dataset, folds), (given) => (given.length > 0 ? mean(given) : 1)),
  }),
};
