// Karakatič, EvoPreprocess (2020), section 2.1: a gene for each feature, and one more for the threshold.
import { argmax, sum } from "../numeric/arrays.ts";
import { unitCube } from "../optimizers/unit-cube.ts";
import type { Choice, Task } from "./task.ts";

function shareKeeping(choices: Choice[], feature: number): number {
  return choices.filter((choice) => choice.features?.[feature]).length / choices.length;
}

export const selection: Task<Float32Array> = {
  encode({ features: { length: count } }) {
    const features = new Uint8Array(count);
    const choice = { features };
    return {
      space: unitCube(count + 1),
      decode(genome) {
        const threshold = genome[count];
        let kept = 0;
        for (let feature = 0; feature < count; feature++) {
          features[feature] = +(genome[feature] >= threshold);
          kept |= features[feature];
        }
        if (!kept) features[argmax(genome.subarray(0, count))] = 1;
        return choice;
      },
    };
  },

  /** The mode of the folds' best runs. All the runs vote to settle a tie, and a second tie keeps. */
  reduce(dataset, folds) {
    const best = folds.map(({ choices }) => choices[0]);
    const all = folds.flatMap(({ choices }) => choices);
    const votes = Float64Array.from(dataset.features, (_, feature) => shareKeeping(all, feature));
    const features = Uint8Array.from(votes, (vote, feature) => {
      const share = shareKeeping(best, feature);
      return Number(share === 0.5 ? vote >= 0.5 : share > 0.5);
    });
    if (sum(features) === 0) features[argmax(votes)] = 1;
    return { task: "select", features, votes };
  },
};
