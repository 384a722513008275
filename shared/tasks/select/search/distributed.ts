// Distributed Genetic Algorithm for Feature Selection: bit strings, scored on one 70/20/10 split.

import { predictAfter } from "../../../core/chain/fitted-learner.ts";
import { foldWinnersMethod } from "../../../core/methods/fold-winners.ts";
import { type Method, streamOf } from "../../../core/methods/method.ts";
import { computedBy } from "../../../core/methods/units.ts";
import { prepareScorer, truthOf } from "../../../core/metrics/scorers.ts";
import { bitStrings } from "../../../core/optimizers/bit-strings.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import { crossValidation, type Split } from "../../../core/table/splits.ts";
import { modeOfWinners } from "./paper.ts";
import {
  countKept,
  maskRepairer,
  narrowed,
  type Selection,
  type SelectionContext,
  type SelectionSettings,
} from "./selection.ts";

/** A tenth of the rows is held back, and two ninths of the rest are for validation. */
function threeWays(context: SelectionContext): Split & { test: Int32Array } {
  const random = streamOf(context, "folds");
  const lastOf = (dataset: Dataset, folds: number): Split =>
    crossValidation(dataset, folds, random).at(-1) as Split;
  const { train: searched, validation: test } = lastOf(context.dataset, 10);
  const first = lastOf({ ...context.dataset, labelled: searched }, 9);
  const second = lastOf({ ...context.dataset, labelled: first.train }, 8);
  return {
    train: second.train,
    validation: Int32Array.from([...first.validation, ...second.validation]).sort(),
    test,
  };
}

const search = foldWinnersMethod<SelectionSettings, Uint8Array, Selection>({
  splits: (context) => [threeWays(context)],
  encode(context) {
    const features = new Uint8Array(context.dataset.features.length);
    const repair = maskRepairer(context);
    return {
      space: bitStrings(features.length),
      sizeOf: countKept,
      decode(genome) {
        features.set(genome);
        return { features: repair(features, genome) };
      },
    };
  },
  reduce: modeOfWinners,
});

function testScore(context: SelectionContext, { features }: Selection): number {
  const { dataset, settings } = context;
  const { train, test } = threeWays(context);
  const training = narrowed({ ...dataset, labelled: train }, features);
  const predictions = predictAfter(context, training, { columns: training.features, rows: test });
  return prepareScorer(settings, truthOf(dataset, test))(predictions);
}

export const distributedSelection: Method<SelectionSettings, Selection> = {
  stages: (settings) => [
    ...search.stages({ ...settings, folds: 1 }),
    { name: "test", units: 1, evaluations: 1 },
  ],
  start(context) {
    const searching = search.start({ ...context, settings: { ...context.settings, folds: 1 } });
    return {
      unit: (stage, index, earlier) =>
        stage === 0
          ? searching.unit(stage, index, earlier)
          : {
              compute: () => ({
                evaluations: 0,
                value: testScore(context, searching.conclude(earlier).answer),
              }),
            },
      conclude(outcomes) {
        const { answer, ...rest } = searching.conclude(outcomes);
        return { ...rest, answer: { ...answer, testScore: computedBy<number>(outcomes[1][0]) } };
      },
    };
  },
};
