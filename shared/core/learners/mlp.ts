// A multi-layer perceptron with one hidden layer, trained by Adam on shuffled batches as scikit-learn's is.

import { listKept, range } from "../numeric/arrays.ts";
import { log, pow } from "../numeric/portable-math.ts";
import { randomStream, shuffle } from "../numeric/random.ts";
import type { Keeping } from "./learner.ts";
import {
  type Fold,
  type Learner,
  type LearnerContext,
  listCopies,
  type Predictions,
  type Training,
  wholeFold,
} from "./learner.ts";
import type { Layers } from "./network.ts";
import { Network, scoreRows } from "./network.ts";
import type { OutputLayout } from "./outputs.ts";
import { Outputs, predictOutputs } from "./outputs.ts";

/** Training ends when more than this many epochs in a row have gained less than the tolerance. */
const PATIENCE = 10;
/** 1 − p has no finer steps as a 32-bit float. */
const LEAST_PROBABILITY = 6e-8;

type MlpSettings = {
  units: number;
  alpha: number;
  learningRate: number;
  batchRows: number;
  maxEpochs: number;
  tolerance: number;
};

interface KeptNetwork {
  outputs: OutputLayout;
  layers: Layers;
}

class Perceptron {
  private readonly fold: Fold;
  private readonly settings: MlpSettings;
  private readonly seed: string;
  private readonly outputs: Outputs;
  private readonly network: Network;
  private readonly validationScores: Float32Array;
  private steps = 0;

  constructor(fold: Fold, { parameters, probabilities, seed }: LearnerContext<MlpSettings>) {
    this.fold = fold;
    this.settings = parameters;
    this.seed = seed;
    this.outputs = new Outputs(fold, probabilities);
    this.network = new Network(fold, { ...parameters, mostOutputs: this.outputs.most });
    this.validationScores = new Float32Array(this.outputs.most * fold.validation.rows);
  }

  fit(training: Training): Predictions {
    const { batchRows, maxEpochs, tolerance } = this.settings;
    const { mask, weights, repeated } = training;
    const random = randomStream(this.seed, "mlp");
    const columns = new Int32Array(mask.length);
    const rows = listCopies(training, this.fold.train.rows);
    this.outputs.choose(weights);
    if (this.outputs.count === 0) return this.outputs.predict(this.validationScores, 0);
    this.network.reset(columns.subarray(0, listKept(mask, columns)), this.outputs.count, random);
    this.steps = 0;
    let bestLoss = Infinity;
    for (let epoch = 0, idle = 0; epoch < maxEpochs && idle <= PATIENCE; epoch++) {
      shuffle(rows, random);
      let loss = 0;
      for (let first = 0; first < rows.length; first += batchRows) {
        const batch = rows.subarray(first, first + batchRows);
        loss += (this.learn(batch, repeated ? undefined : weights) * batch.length) / rows.length;
      }
      if (!Number.isFinite(loss)) throw new Error("the network's loss overflowed");
      idle = loss > bestLoss - tolerance ? idle + 1 : 0;
      bestLoss = Math.min(bestLoss, loss);
    }
    return this.predict();
  }

  keep(training: Training): KeptNetwork {
    this.fit(training);
    return { outputs: this.outputs.layout, layers: this.network.layers() };
  }

  /** Takes one step, and returns the batch's penalised loss before it. */
  private learn(batch: Int32Array, weights: Float64Array | undefined): number {
    const { network } = this;
    const { alpha, learningRate } = this.settings;
    let weight = weights ? 0 : batch.length;
    for (let at = 0; weights && at < batch.length; at++) weight += weights[batch[at]];
    network.space.rows.set(batch);
    network.forward(batch.length);
    const loss = this.takeErrors(batch, weights, weight) + (0.5 * alpha * network.squares()) / weight;
    network.backward(batch.length);
    this.steps++;
    const correction = Math.sqrt(1 - pow(0.999, this.steps)) / (1 - pow(0.9, this.steps));
    network.step(learningRate * correction, alpha / weight);
    return loss;
  }

  /** Replaces the batch's scores with the derivatives of its mean loss, which it returns. */
  private takeErrors(batch: Int32Array, weights: Float64Array | undefined, batchWeight: number): number {
    const { outputs } = this;
    const { height, space } = this.network;
    const { kernels, scores } = space;
    const classifies = this.fold.classCount > 0;
    if (classifies) kernels.toProbabilities(scores.byteOffset, scores.byteOffset, height, outputs.count);
    let loss = 0;
    for (let at = 0; at < batch.length; at++) {
      const share = (weights ? weights[batch[at]] : 1) / batchWeight;
      let missed = 0;
      for (let output = 0; output < outputs.count; output++) {
        const error = scores[output * height + at] - outputs.target(output, batch[at]);
        scores[output * height + at] = share * error;
        // The true class has the greatest error: all that the others were given.
        missed = Math.max(missed, Math.abs(error));
      }
      loss += share * (classifies ? -log(Math.max(1 - missed, LEAST_PROBABILITY)) : 0.5 * missed * missed);
    }
    return loss;
  }

  private predict(): Predictions {
    const { train, validation } = this.fold;
    const { height, space } = this.network;
    for (let first = 0; first < validation.rows; first += height) {
      const count = Math.min(height, validation.rows - first);
      space.rows.set(range(count).map((at) => train.rows + first + at));
      this.network.forward(count);
      for (let output = 0; output < this.outputs.count; output++) {
        const scores = space.scores.subarray(output * height, output * height + count);
        this.validationScores.set(scores, output * validation.rows + first);
      }
    }
    return this.outputs.predict(this.validationScores, validation.rows);
  }
}

const keep: Keeping<MlpSettings, KeptNetwork> = {
  fit(rows, context) {
    const [fold, training] = wholeFold(rows);
    return new Perceptron(fold, context).keep(training);
  },
  predictor:
    ({ outputs, layers }) =>
    (rows) =>
      predictOutputs(outputs, scoreRows(layers, rows), rows),
};

export const multiLayerPerceptron: Learner<MlpSettings> = {
  problems: ["classification", "regression"],
  calibrated: true,
  wantsStandardised: true,
  parameters: {
    units: { help: "Rectified units in the hidden layer", default: 100, min: 1, max: 10_000, integer: true },
    alpha: { help: "Strength of the L2 penalty", default: 1e-4, min: 0, max: 1e6 },
    learningRate: { help: "Adam's step size", default: 1e-3, min: 1e-9, max: 10 },
    batchRows: { help: "Rows in a batch", default: 200, min: 1, max: 10_000, integer: true },
    maxEpochs: { help: "Most passes over the rows", default: 200, min: 1, integer: true },
    tolerance: { help: "Stops after 11 epochs in a row that lower the loss by less", default: 1e-4, min: 0 },
  },
  keep,
  prepare(fold, context) {
    const model = new Perceptron(fold, context);
    return (training) => model.fit(training);
  },
};
