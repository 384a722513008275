import { expect, test } from "vitest";
import { checkLearner } from "../../../shared/core/conformance/learner.ts";
import { learners } from "../../../shared/core/learners/registry.ts";

test.each([
  ...Object.keys(learners).map((model) => [model, {}]),
  ["knn", { k: 100, votes: "distance", distance: "manhattan" }],
  ["forest", { trees: 10, criterion: "entropy", maxLeaves: 5, splitColumns: 9 }],
  ["forest", { trees: 10, bootstrap: false, maxDepth: 4, minSplitRows: 5 }],
  ["mlp", { units: 21, batchRows: 7, maxEpochs: 40, learningRate: 0.01 }],
  ["boosting", { rounds: 20, lambda: 0, minChildWeight: 0, maxDepth: 64, maxLeaves: 0, minLeafRows: 0 }],
  ["boosting", { refit: false, rowShare: 0.7, minLeafRows: 3 }],
  ["lightgbm", { min_child_samples: 2, reg_alpha: 0.1, subsample: 0.8, subsample_freq: 1 }],
])("%s conforms with the settings %j", (model, settings) => {
  expect(() => checkLearner(learners[model], settings)).not.toThrow();
});

/** Naive Bayes, with a fault put between it and its caller. */
function faulty(fit) {
  return {
    ...learners.gnb,
    prepare(fold, context) {
      const refit = learners.gnb.prepare(fold, context);
      return (training) => fit(refit, training, fold);
    },
  };
}

function changed(predictions, name, change) {
  return { ...predictions, [name]: change(predictions[name]) };
}

const firstTrainings = new WeakMap();

test.each([
  ["list its problems", { ...learners.gnb, problems: ["clustering"] }],
  ["have parameters", { ...learners.gnb, parameters: undefined }],
  ["values for 37", faulty((refit, training) => changed(refit(training), "values", (all) => all.slice(1)))],
  [
    "no class's position",
    faulty((refit, training) => changed(refit(training), "values", (all) => all.fill(7))),
  ],
  [
    "not shares of 1",
    faulty((refit, training) => changed(refit(training), "probabilities", (all) => all.fill(1))),
  ],
  ["most probable", faulty((refit, training) => changed(refit(training), "values", (all) => all.fill(0)))],
  ["plain signal", faulty((refit) => refit({ mask: Uint8Array.of(0, 1, 0, 0, 0) }))],
  ["mask leaves out", faulty((refit, training) => refit({ ...training, mask: training.mask.map(() => 1) }))],
  ["rows with no weight", faulty((refit, { mask }) => refit({ mask }))],
  ["the heavier", faulty((refit, { mask, weights }) => refit({ mask, weights: weights?.map(Math.sign) }))],
  [
    "rows beside it",
    faulty((refit, training, { validation }) =>
      changed(refit(training), "probabilities", (all) =>
        all.map((share) => share + (1 / (all.length / validation.rows) - share) / (10 * validation.rows)),
      ),
    ),
  ],
  [
    "keep a model",
    {
      ...learners.gnb,
      keep: {
        ...learners.gnb.keep,
        fit: (rows, context) => learners.gnb.keep.fit({ ...rows, weights: undefined }, context),
      },
    },
  ],
  ["as they were given", faulty((refit, training) => refit(Object.assign(training, { seen: true })))],
  [
    "fitted before",
    faulty((refit, training) => {
      if (!firstTrainings.has(refit)) firstTrainings.set(refit, training);
      return refit(firstTrainings.get(refit));
    }),
  ],
])("a faulty learner is refused with the words %j", (words, learner) => {
  expect(() => checkLearner(learner)).toThrow(words);
});
