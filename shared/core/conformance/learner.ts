// What a search relies on in a learner, checked on small made-up folds.

import { asStored } from "../codec.ts";
import { messageOf } from "../errors.ts";
import { keepingOf } from "../learners/keeping.ts";
import type { Fold, Learner, Predictions, Predictor, Refit, Training } from "../learners/learner.ts";
import { mean, range, variance } from "../numeric/arrays.ts";
import { randomStream } from "../numeric/random.ts";
import { defaultsOf, type ParameterValues } from "../parameters.ts";
import { columnOf, createMatrix, type Matrix } from "../table/matrix.ts";
import { demand } from "./demand.ts";

const TRAIN_ROWS = 61;
const VALIDATION_ROWS = 37;
const COLUMNS = 5;
/** Predictions that differ by less than this count as equal, where rounding may differ. */
const ROUNDING = 1e-5;
const EVERY_COLUMN = new Uint8Array(COLUMNS).fill(1);

/** One learner on one kind of problem. */
interface Trial {
  learner: Learner;
  classCount: number;
  /** Its predictions are copies, and have been checked for shape. */
  prepare(fold: Fold, probabilities?: boolean): Refit;
  /** The model that is kept, after a trip through its stored form. */
  keep(fold: Fold, weights?: Float64Array): Predictor;
}

function alike(first: ArrayLike<number>, second: ArrayLike<number>, tolerance = 0): boolean {
  return range(first.length).every((at) => Math.abs(first[at] - second[at]) <= tolerance);
}

function agree(first: Predictions, second: Predictions, tolerance = 0): boolean {
  return (
    alike(first.values, second.values, tolerance) &&
    alike(first.probabilities, second.probabilities, tolerance)
  );
}

/** The first column decides the target, and the others are noise. */
function plantedFold(classCount: number): Fold & { truth: Float64Array } {
  const random = randomStream("conformance", classCount);
  const levels = classCount || 5;
  const draw = (rows: number): [Matrix, Float64Array] => {
    const matrix = createMatrix(rows, COLUMNS);
    matrix.values.set(matrix.values.map(() => random() - 0.5));
    const targets = Float64Array.from(range(rows), (row) => row % levels);
    for (let row = 0; row < rows; row++) matrix.values[row] += 2 * targets[row] - levels + 1;
    return [matrix, targets];
  };
  const [train, targets] = draw(TRAIN_ROWS);
  const [validation, truth] = draw(VALIDATION_ROWS);
  return { train, targets, classCount, validation, truth };
}

function checkShape(
  { values, probabilities }: Predictions,
  { validation, classCount }: Fold,
  asked: boolean,
): void {
  const { rows } = validation;
  demand(values.length === rows, `it gave ${values.length} values for ${rows} validation rows`);
  demand(values.every(Number.isFinite), "it predicted a value that is not a finite number");
  const isClass = (value: number): boolean => Number.isInteger(value) && value >= 0 && value < classCount;
  demand(classCount === 0 || values.every(isClass), "it predicted a value that is no class's position");
  const wanted = asked ? rows * classCount : 0;
  demand(probabilities.length === wanted, `it gave ${probabilities.length} probabilities, not ${wanted}`);
  for (let row = 0; row < rows && wanted > 0; row++) {
    const shares = Array.from(range(classCount), (label) => probabilities[label * rows + row]);
    const sumsToOne = Math.abs(mean(shares) * classCount - 1) < ROUNDING;
    demand(sumsToOne && Math.min(...shares) >= 0, "a row's probabilities are not shares of 1");
    demand(shares[values[row]] === Math.max(...shares), "a row's class is not its most probable one");
  }
}

/** Weights that the learner has to take: copies, and fractions too unless it ignores weights. */
function weightings({ learner }: Trial, copies: Float64Array): Omit<Training, "mask">[] {
  const fractions = learner.ignoresWeights ? [] : [{ weights: copies.map((count) => 0.75 * count) }];
  return [{ weights: copies, repeated: true }, ...fractions];
}

function rowOf(matrix: Matrix, row: number): Matrix {
  const values = Float64Array.from(
    range(matrix.columns),
    (column) => matrix.values[column * matrix.rows + row],
  );
  return { rows: 1, columns: matrix.columns, values };
}

/** With some targets swapped, trees grow deep, and most of their branches are not reached by any one row. */
function noisyFold(classCount: number): Fold {
  const fold = plantedFold(classCount);
  fold.targets.subarray(0, 20).reverse();
  return fold;
}

function checkRowsAlone(predict: Predictor, validation: Matrix): void {
  const { values, probabilities } = predict(validation);
  for (let row = 0; row < validation.rows; row += 6) {
    const inBatch = {
      values: values.subarray(row, row + 1),
      probabilities: probabilities.filter((_, at) => at % validation.rows === row),
    };
    demand(
      agree(predict(rowOf(validation, row)), inBatch),
      "a row's prediction changed with the rows beside it",
    );
  }
}

const RULES: Record<string, (trial: Trial) => void> = {
  "learn a plain signal"({ prepare, classCount }) {
    const fold = plantedFold(classCount);
    const { values } = prepare(fold)({ mask: EVERY_COLUMN });
    const error = mean(values.map((value, row) => (value - fold.truth[row]) * (value - fold.truth[row])));
    demand(error < variance(fold.truth) / 2, "it is little better than a constant");
  },

  "predict the same whether or not probabilities are asked for"({ prepare, classCount }) {
    const [asked, plain] = [true, false].map((each) =>
      prepare(plantedFold(classCount), each)({ mask: EVERY_COLUMN }),
    );
    demand(alike(asked.values, plain.values), "the values differ");
  },

  "predict the very same whatever was fitted before"(trial) {
    const fold = plantedFold(trial.classCount);
    const random = randomStream("refits");
    const weighted = weightings(
      trial,
      fold.targets.map(() => Math.floor(3 * random())),
    );
    const masks = [0, 1, 2].map((first) =>
      EVERY_COLUMN.map((_, column) => +(column === first || random() < 0.5)),
    );
    const trainings = [
      ...masks.map((mask) => ({ mask })),
      ...masks.map((mask, at) => ({ mask, ...weighted[at] })),
    ];
    const fresh = trainings.map((training) => trial.prepare(fold)(training));
    const refit = trial.prepare(fold);
    for (const at of [0, 1, 0, 2, 0, 1, 0, 3, 1, 4, 5, 3, 0]) {
      demand(
        agree(refit(trainings[at]), fresh[at]),
        "a refit differs from a first fit. Restart any random stream",
      );
    }
  },

  "predict a row alone as it does in a batch"({ prepare, keep, classCount }) {
    const fold = noisyFold(classCount);
    checkRowsAlone((validation) => prepare({ ...fold, validation })({ mask: EVERY_COLUMN }), fold.validation);
    checkRowsAlone(keep(fold), fold.validation);
  },

  "leave the fold and the training as they were given"(trial) {
    const fold = plantedFold(trial.classCount);
    for (const weighting of weightings(
      trial,
      fold.targets.map((_, row) => row % 4),
    )) {
      const training = { mask: Uint8Array.of(1, 0, 1, 1, 0), ...weighting };
      const before = JSON.stringify([fold, training]);
      trial.prepare(fold)(training);
      demand(JSON.stringify([fold, training]) === before, "it wrote to one of their arrays");
    }
  },

  "ignore the columns that the mask leaves out"({ prepare, classCount }) {
    const [fold, changed] = [plantedFold(classCount), plantedFold(classCount)];
    for (const matrix of [changed.train, changed.validation]) columnOf(matrix, 0).reverse();
    const training = { mask: Uint8Array.of(0, 1, 1, 0, 1) };
    demand(
      agree(prepare(fold)(training), prepare(changed)(training), ROUNDING),
      "such a column changed the predictions",
    );
  },

  "ignore the targets of rows with no weight"(trial) {
    const [fold, changed] = [plantedFold(trial.classCount), plantedFold(trial.classCount)];
    changed.targets.subarray(0, 30).reverse();
    for (const weighting of weightings(
      trial,
      fold.targets.map((_, row) => +(row >= 30)),
    )) {
      const [first, second] = [fold, changed].map((each) =>
        trial.prepare(each)({ mask: EVERY_COLUMN, ...weighting }),
      );
      demand(agree(first, second, ROUNDING), "such a row changed the predictions");
    }
  },

  "side with the heavier of rows that contradict each other"(trial) {
    const fold = plantedFold(trial.classCount);
    fold.targets.set(fold.targets.map((_, row) => row % 2));
    for (const { values } of [fold.train, fold.validation]) values.fill(0.5);
    for (const heavier of [0, 1]) {
      for (const weighting of weightings(
        trial,
        fold.targets.map((target) => (target === heavier ? 6 : 1)),
      )) {
        const { values } = trial.prepare(fold)({ mask: EVERY_COLUMN, ...weighting });
        demand(
          Math.abs(mean(values) - heavier) < 0.5,
          "the lighter rows won. Use the weights, or set ignoresWeights and use copies",
        );
      }
    }
  },

  "cope with a class that has no training rows"({ prepare, classCount }) {
    if (classCount === 0) return;
    const fold = plantedFold(classCount);
    const { values } = prepare({
      ...fold,
      classCount: classCount + 1,
      targets: fold.targets.map((label) => label + 1),
    })({ mask: EVERY_COLUMN });
    demand(!values.includes(0), "it predicted that class");
  },

  "learn from a single row"({ prepare, classCount }) {
    const fold = plantedFold(classCount);
    const weights = fold.targets.map((_, row) => (row === 7 ? 2 : 0));
    const { values } = prepare(fold)({ mask: EVERY_COLUMN, weights, repeated: true });
    demand(
      classCount === 0 || values.every((value) => value === fold.targets[7]),
      "it predicted another class",
    );
  },

  "keep a model that predicts as its fit does"({ learner, prepare, keep, classCount }) {
    const fold = noisyFold(classCount);
    const uneven = learner.ignoresWeights ? [] : [fold.targets.map((_, row) => 0.75 * (row % 3))];
    for (const weights of [undefined, ...uneven]) {
      const fitted = prepare(fold)({ mask: EVERY_COLUMN, weights });
      demand(
        agree(keep(fold, weights)(fold.validation), fitted, 10 * ROUNDING),
        "the two differ. Keep only plain data",
      );
    }
  },
};

function trialOf(learner: Learner, parameters: ParameterValues, classCount: number): Trial {
  const prepare = (fold: Fold, probabilities = classCount > 0): Refit => {
    const refit = learner.prepare(fold, { parameters, probabilities, seed: "0" });
    return (training) => {
      const predictions = refit(training);
      checkShape(predictions, fold, probabilities);
      return { values: predictions.values.slice(), probabilities: predictions.probabilities.slice() };
    };
  };
  const keep = ({ train, targets }: Fold, weights?: Float64Array): Predictor => {
    const keeping = keepingOf(learner);
    const context = { parameters, probabilities: classCount > 0, seed: "0" };
    return keeping.predictor(asStored(keeping.fit({ train, targets, classCount, weights }, context)));
  };
  return { learner, classCount, prepare, keep };
}

/** Throws at the first rule that the learner breaks, with its default settings or those given. */
export function checkLearner(learner: Learner, settings: ParameterValues = {}): void {
  const { problems, parameters } = learner;
  demand(
    Array.isArray(problems) &&
      problems.length > 0 &&
      problems.every((each) => each === "classification" || each === "regression"),
    'A learner must list its problems: "classification", "regression" or both.',
  );
  demand(Boolean(parameters), "A learner must have parameters, even if they are {}.");
  for (const classCount of problems.flatMap((problem) => (problem === "regression" ? [0] : [2, 3]))) {
    const trial = trialOf(learner, { ...defaultsOf(parameters), ...settings }, classCount);
    for (const [rule, check] of Object.entries(RULES)) {
      try {
        check(trial);
      } catch (cause) {
        const problem = classCount ? `with ${classCount} classes` : "in regression";
        throw new Error(`A learner must ${rule}, but ${problem} ${messageOf(cause)}.`, { cause });
      }
    }
  }
}
