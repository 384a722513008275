// Karakatič, EvoPreprocess (2020), section 2.1: a gene for each training row, and the widths of five bins.
// The bin that holds a row's gene is its number of copies.

import { type FoldScheme, weightsByRow } from "../../../core/methods/fold-winners.ts";
import { argmax, sum, tally } from "../../../core/numeric/arrays.ts";
import { unitCube } from "../../../core/optimizers/unit-cube.ts";
import { restoreLostClasses, type Sample } from "../../../core/resampling/sample.ts";
import type { SamplingSettings } from "./settings.ts";

const BINS = 5;
/** A tie goes to the count that changes least, and keeps a row rather than drop it. */
const COUNTS_BY_PREFERENCE = [1, 2, 0, 3, 4];

function modeOf(counts: number[]): number {
  const votes = tally(counts, BINS);
  return COUNTS_BY_PREFERENCE[argmax(COUNTS_BY_PREFERENCE.map((count) => votes[count]))];
}

export const paperSampling: FoldScheme<SamplingSettings, Float32Array, Sample> = {
  encode({ settings }, { train: { length: rows } }) {
    const weights = new Float64Array(rows);
    const choice = { weights, repeated: true };
    return {
      space: unitCube(rows + BINS),
      sizeOf: () => sum(weights),
      decode(genome) {
        const first = genome[rows];
        const second = first + genome[rows + 1];
        const third = second + genome[rows + 2];
        const fourth = third + genome[rows + 3];
        const total = settings.underSampleOnly ? second : fourth + genome[rows + 4];
        const copies = settings.underSampleOnly ? 0 : 1;
        for (let row = 0; row < rows; row++) {
          const place = genome[row] * total;
          weights[row] =
            +(place >= first) + copies * (+(place >= second) + +(place >= third) + +(place >= fourth));
        }
        return choice;
      },
    };
  },

  reduce({ dataset }, folds) {
    const counts = Int32Array.from(weightsByRow(dataset, folds), modeOf);
    restoreLostClasses(dataset, counts);
    return { counts };
  },
};
