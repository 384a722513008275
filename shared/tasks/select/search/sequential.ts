// Sequential forward selection (Whitney, 1971), as an ask/tell search so that it shards and resumes.

import { type Method, streamOf } from "../../../core/methods/method.ts";
import { prepareLoss } from "../../../core/methods/scoring.ts";
import { flipScore, planOf, searchUnit, winnersOf } from "../../../core/methods/units.ts";
import { argmin, mean } from "../../../core/numeric/arrays.ts";
import { bitStrings } from "../../../core/optimizers/bit-strings.ts";
import type { Optimizer } from "../../../core/optimizers/optimizer.ts";
import { crossValidation } from "../../../core/table/splits.ts";
import {
  columnLimit,
  requiredFeatures,
  type Selection,
  type SelectionContext,
  type SelectionSettings,
} from "./selection.ts";

/** A generation is every way to add one column to the best of the generation before. */
function forwardSteps(context: SelectionContext): Optimizer<Uint8Array, { kept: Uint8Array }> {
  const required = requiredFeatures(context);
  return {
    parameters: {},
    start: ({ space }) => ({
      kept: new Uint8Array(space.size).map((_, feature) => +required.includes(feature)),
    }),
    ask({ kept }) {
      const steps = [...kept.keys()]
        .filter((feature) => !kept[feature])
        .map((feature) => kept.with(feature, 1));
      return kept.length - steps.length < columnLimit(context.settings) ? steps : [];
    },
    tell(state, { genomes, losses }) {
      state.kept = genomes[argmin(losses)];
    },
  };
}

/** It ends at the first step that gains nothing, unless `patience` says to go on. */
export const sequentialSelection: Method<SelectionSettings, Selection> = {
  stages: ({ evaluations }) => [{ name: "search", units: 1, evaluations }],
  start(context) {
    const { dataset, settings } = context;
    const size = dataset.features.length;
    return {
      unit() {
        const patience = settings.patience ?? 1;
        const plan = { ...planOf(settings, bitStrings(size)), optimizer: forwardSteps(context), patience };
        return searchUnit(
          plan,
          () => streamOf(context, "search"),
          () => {
            const losses = crossValidation(dataset, settings.folds, streamOf(context, "folds")).map((split) =>
              prepareLoss(context, split),
            );
            return (features) => mean(losses.map((lossOf) => lossOf({ features })));
          },
        );
      },
      conclude([outcomes]) {
        const [{ genome, loss }] = winnersOf<Uint8Array>(outcomes);
        return { answer: { features: genome }, score: flipScore(settings, loss) };
      },
    };
  },
};
