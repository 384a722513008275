// Karakatič, EvoPreprocess (2020), section 2.1: a gene for each feature, and one more for the threshold.

import type { Choice } from "../../../core/methods/choice.ts";
import type { Encoding, FoldScheme, FoldWinners } from "../../../core/methods/fold-winners.ts";
import { unitCube } from "../../../core/optimizers/unit-cube.ts";
import {
  countKept,
  maskRepairer,
  type Selection,
  type SelectionContext,
  type SelectionSettings,
} from "./selection.ts";

function shareKeeping(choices: Choice[], feature: number): number {
  return choices.filter((choice) => choice.features?.[feature]).length / choices.length;
}

/** The mode of the folds' best runs. All the runs vote to settle a tie, and a second tie keeps. */
export function modeOfWinners(context: SelectionContext, folds: FoldWinners[]): Selection {
  const best = folds.map(({ choices }) => choices[0]);
  const all = folds.flatMap(({ choices }) => choices);
  const votes = Float64Array.from(context.dataset.features, (_, feature) => shareKeeping(all, feature));
  const features = Uint8Array.from(votes, (vote, feature) => {
    const share = shareKeeping(best, feature);
    return Number(share === 0.5 ? vote >= 0.5 : share > 0.5);
  });
  return { features: maskRepairer(context)(features, votes) };
}

function encode(context: SelectionContext): Encoding<Float32Array> {
  const count = context.dataset.features.length;
  const features = new Uint8Array(count);
  const choice = { features };
  const repair = maskRepairer(context);
  return {
    space: unitCube(count + 1),
    sizeOf: countKept,
    decode(genome) {
      const threshold = genome[count];
      for (let feature = 0; feature < count; feature++) features[feature] = +(genome[feature] >= threshold);
      repair(features, genome);
      return choice;
    },
  };
}

export const paperSelection: FoldScheme<SelectionSettings, Float32Array, Selection> = {
  encode,
  reduce: modeOfWinners,
};
