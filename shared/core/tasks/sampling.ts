// Karakatič, EvoPreprocess (2020), section 2.1: a gene for each training row, and the widths of five bins.
// The bin that holds a row's gene is its number of copies.
import { argmax, tally } from "../numeric/arrays.ts";
import { unitCube } from "../optimizers/unit-cube.ts";
import type { Dataset } from "../table/dataset.ts";
import { type Task, weightsByRow } from "./task.ts";

const BINS = 5;
/** A tie goes to the count that changes least, and keeps a row rather than drop it. */
const COUNTS_BY_PREFERENCE = [1, 2, 0, 3, 4];

function modeOf(counts: number[]): number {
  const votes = tally(counts, BINS);
  return COUNTS_BY_PREFERENCE[argmax(COUNTS_BY_PREFERENCE.map((count) => votes[count]))];
}

/** A class that lost every row gets them all back; for regression, so does an emptied table. */
function restoreLostClasses({ target, labelled }: Dataset, counts: Int32Array): void {
  const classOf = (row: number): number => (target.problem === "classification" ? target.values[row] : 0);
  const surviving = new Set(labelled.filter((row) => counts[row] > 0).map(classOf));
  for (const row of labelled) if (!surviving.has(classOf(row))) counts[row] = 1;
}

export const sampling: Task<Float32Array> = {
  encode(_dataset, { train: { length: rows } }) {
    const weights = new Float64Array(rows);
    const choice = { weights, repeated: true };
    return {
      space: unitCube(rows + BINS),
      decode(genome) {
        const first = genome[rows];
        const second = first + genome[rows + 1];
        const third = second + genome[rows + 2];
        const fourth = third + genome[rows + 3];
        const total = fourth + genome[rows + 4];
        for (let row = 0; row < rows; row++) {
          const place = genome[row] * total;
          weights[row] = +(place >= first) + +(place >= second) + +(place >= third) + +(place >= fourth);
        }
        return choice;
      },
    };
  },

  reduce(dataset, folds) {
    const counts = Int32Array.from(weightsByRow(dataset, folds), modeOf);
    restoreLostClasses(dataset, counts);
    return { task: "sample", counts };
  },
};
