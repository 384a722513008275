// Gradient-boosted trees on histograms: Chen and Guestrin, XGBoost (2016); Ke and others, LightGBM (2017).

import { lazily } from "../../lazily.ts";
import { mean, range, sum } from "../../numeric/arrays.ts";
import { log } from "../../numeric/portable-math.ts";
import type { Random } from "../../numeric/random.ts";
import { randomIndex, randomStream, scramble } from "../../numeric/random.ts";
import type { Fold, LearnerContext, Predictions, Training } from "../learner.ts";
import type { OutputLayout } from "../outputs.ts";
import { Outputs } from "../outputs.ts";
import type { KeptTrees } from "../trees/kept-trees.ts";
import { TreeWriter } from "../trees/kept-trees.ts";
import { binFold } from "./bins.ts";
import { FIFTHS, fifthsDealer } from "./fifths.ts";
import type { Planting } from "./grower.ts";
import { Grower, histogramsWanted } from "./grower.ts";
import { Histograms } from "./histograms.ts";
import { type BoostingSettings, leavesOfMembers } from "./settings.ts";

const LEAST_SHARE = 1e-16;
/** Where too few rows can be held back to choose their number. */
const ROUNDS_UNSTOPPED = 100;
const LEAST_HELD_BACK = 4;
/** All the rows bear a few more rounds than four fifths of them. */
export const REFIT_STRETCH = 1.1;

export interface BoostedTrees {
  outputs: OutputLayout;
  /** Each output's score before any tree. */
  starts: number[];
  trees: KeptTrees;
}

/** One pass of boosting. */
interface Pass {
  member: number;
  rounds: number;
  /** Rows that are left out of the fit, and that stop it once their loss no longer falls. */
  heldBack?: Int32Array;
  writer?: TreeWriter;
}

/** A power of two near the values' size, so that dividing by it loses no digit. */
function scaleOf(values: Float64Array): number {
  const size = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  let scale = 1;
  while (scale < size) scale *= 2;
  while (size > 0 && scale > 2 * size) scale /= 2;
  return scale;
}

export class Booster {
  private readonly fold: Fold;
  private readonly settings: BoostingSettings;
  private readonly seed: string;
  /** For each member. */
  private readonly leaves: number[];
  private readonly outputs: Outputs;
  private readonly origins: Float64Array;
  private readonly histograms: Histograms;
  private readonly grower: Grower;
  private readonly dealer = lazily(() => fifthsDealer(this.fold, this.seed));
  /** What a numeric target is divided by, so that any fits 32-bit floats. */
  private readonly scale: number;
  private readonly weights: Float64Array;
  /** The rows that a round draws, then all the others. */
  private readonly drawn: Int32Array;
  /** The validation rows' scores, an output after an output. */
  private readonly kept: Float64Array;
  private readonly starts: number[] = [];
  private training!: Training;

  constructor(fold: Fold, { parameters, probabilities, seed }: LearnerContext<BoostingSettings>) {
    const { train, validation, targets, classCount } = fold;
    const { origins, columns } = binFold(fold, parameters);
    this.fold = fold;
    this.settings = parameters;
    this.leaves = leavesOfMembers(parameters);
    this.seed = `${seed} ${parameters.seed}`;
    this.outputs = new Outputs(fold, probabilities);
    this.origins = origins;
    const wanted = {
      held: histogramsWanted(Math.max(...this.leaves), train.rows),
      outputs: this.outputs.most,
    };
    this.histograms = new Histograms(fold, columns, wanted);
    this.grower = new Grower(this.histograms, parameters);
    this.scale = classCount > 0 ? 1 : scaleOf(targets.map((_, row) => this.outputs.target(0, row)));
    this.weights = new Float64Array(train.rows);
    this.drawn = new Int32Array(train.rows + validation.rows);
    this.kept = new Float64Array(this.outputs.most * validation.rows);
  }

  fit(training: Training): Predictions {
    const { kept, leaves } = this;
    const scores = leaves.length > 1 ? new Float64Array(kept.length) : kept;
    this.begin(training);
    for (const member of leaves.keys()) {
      this.train(member);
      if (scores !== kept) for (let at = 0; at < kept.length; at++) scores[at] += kept[at] / leaves.length;
    }
    return this.outputs.predict(scores, this.fold.validation.rows);
  }

  /** The mean of the members' scores is itself a sum of trees. */
  keep(training: Training): BoostedTrees {
    const writer = new TreeWriter(this.origins);
    this.begin(training);
    const members = this.leaves.map((_, member) => {
      const first = writer.trees;
      return {
        first,
        end: first + this.train(member, writer) * this.outputs.count,
        starts: [...this.starts],
      };
    });
    const trees = writer.finish();
    return {
      outputs: this.outputs.layout,
      starts: this.starts.map((_, output) => mean(members.map(({ starts }) => starts[output]))),
      trees: {
        ...trees,
        roots: Int32Array.from(members.flatMap(({ first, end }) => [...trees.roots.subarray(first, end)])),
        amounts: trees.amounts.map((amount) => amount / members.length),
      },
    };
  }

  /** Returns a member's number of rounds. The writer may have been given a few more. */
  private train(member: number, writer?: TreeWriter): number {
    const { rounds, patience, stoppingFolds, refit } = this.settings;
    const { weights } = this;
    if (patience === 0) return this.boost({ member, rounds, writer });
    const fifths = this.dealer()(weights);
    const carrying = range(weights.length).filter((row) => weights[row] > 0);
    const first = this.fold.times ? 0 : member;
    const parts = Array.from(range(stoppingFolds), (at) =>
      carrying.filter((row) => fifths[row] === (first + at) % FIFTHS),
    ).filter(({ length }) => length >= LEAST_HELD_BACK && length < carrying.length);
    if (parts.length === 0) return this.boost({ member, rounds: Math.min(rounds, ROUNDS_UNSTOPPED), writer });
    if (!refit) return this.boost({ member, rounds, heldBack: parts[0], writer });
    const best = mean(parts.map((heldBack) => this.boost({ member, rounds, heldBack })));
    return this.boost({ member, rounds: Math.min(rounds, Math.ceil(REFIT_STRETCH * best)), writer });
  }

  private begin(training: Training): void {
    const { outputs, weights, histograms } = this;
    this.training = training;
    if (training.weights) weights.set(training.weights);
    else weights.fill(1);
    outputs.choose(training.weights);
    histograms.use(training.mask);
    if (this.fold.classCount > 0) this.weighClasses();
    for (let output = 0; output < outputs.count; output++) {
      for (let row = 0; row < weights.length; row++)
        histograms.space.targets[output * histograms.height + row] = outputs.target(output, row) / this.scale;
    }
  }

  private weighClasses(): void {
    const { classWeights, unbalanced, positiveWeight } = this.settings;
    const { weights, outputs } = this;
    const { targets, classCount } = this.fold;
    const totals = new Float64Array(classCount);
    for (let row = 0; row < weights.length; row++) totals[targets[row]] += weights[row];
    const even = classWeights === "balanced" ? outputs.totalWeight / outputs.layout.present.length : 0;
    const wanted = unbalanced && classCount === 2 ? Math.max(...totals) : even;
    const factors = totals.map((total) => (wanted && total ? wanted / total : 1));
    if (classCount === 2) factors[1] *= positiveWeight;
    for (let row = 0; row < weights.length; row++) weights[row] *= factors[targets[row]];
  }

  /** Every row starts from the best constant scores. */
  private startScores(): void {
    const { outputs, histograms } = this;
    const { weights, scores } = histograms.space;
    const total = sum(weights);
    for (let output = 0; output < outputs.count; output++) {
      let usual = 0;
      for (let row = 0; row < this.weights.length; row++)
        usual += (weights[row] / total) * outputs.target(output, row);
      const odds =
        Math.max(usual, LEAST_SHARE) / (outputs.count === 1 ? Math.max(1 - usual, LEAST_SHARE) : 1);
      this.starts[output] = this.fold.classCount > 0 ? log(odds) : usual;
      scores.fill(
        this.starts[output] / this.scale,
        output * histograms.height,
        (output + 1) * histograms.height,
      );
    }
  }

  /** Lists the rows that a round is fitted on, then those that follow its trees, and returns the first count. */
  private drawRows(share: number, random: Random): number {
    const { drawn } = this;
    const { weights } = this.histograms.space;
    const salt = randomIndex(random, 0x7fffffff);
    const limit = Math.floor(share * (1 << 30));
    let [fitted, end] = [0, drawn.length];
    for (let row = 0; row < drawn.length; row++) {
      const isDrawn = +(weights[row] > 0) & +(scramble(row ^ salt) >>> 2 < limit);
      drawn[fitted] = drawn[end - 1] = row;
      fitted += isDrawn;
      end -= 1 - isDrawn;
    }
    return fitted;
  }

  private lossOf(rows: Int32Array): number {
    const { weights, outputs, histograms } = this;
    const { scores, predicted, targets } = histograms.space;
    let total = 0;
    for (let first = 0; first < outputs.count * histograms.height; first += histograms.height) {
      for (let at = 0; at < rows.length; at++) {
        const row = first + rows[at];
        let loss = 0;
        if (this.fold.classCount === 0) loss = (scores[row] - targets[row]) * (scores[row] - targets[row]);
        else if (targets[row] === 1) loss = -log(predicted[row] + LEAST_SHARE);
        else if (outputs.count === 1) loss = -log(1 - predicted[row] + LEAST_SHARE);
        total += weights[rows[at]] * loss;
      }
    }
    return total;
  }

  private keepScores(): void {
    const { train, validation } = this.fold;
    const { height, space } = this.histograms;
    for (let output = 0; output < this.outputs.count; output++) {
      for (let row = 0; row < validation.rows; row++)
        this.kept[output * validation.rows + row] =
          this.scale * space.scores[output * height + train.rows + row];
    }
  }

  private addRound(planting: Planting): void {
    const { outputs, histograms, fold } = this;
    const { kernels, shares, units, scores, predicted, targets, weights, lists } = histograms.space;
    const softmax = this.settings.asXgboost ? 2 : outputs.count / (outputs.count - 1);
    const curvature = fold.classCount === 0 ? 0 : outputs.count > 1 ? softmax : 1;
    for (planting.output = 0; planting.output < outputs.count; planting.output++) {
      const offset = 4 * planting.output * histograms.height;
      const values = (fold.classCount > 0 ? predicted : scores).byteOffset + offset;
      kernels.writeShares(
        shares.byteOffset,
        units.byteOffset,
        values,
        targets.byteOffset + offset,
        weights.byteOffset,
        fold.train.rows,
        curvature,
      );
      lists.set(this.drawn);
      this.grower.grow(planting);
    }
  }

  /** Returns the best number of rounds, after which `kept` has the validation rows' scores. */
  private boost({ member, rounds, heldBack, writer }: Pass): number {
    const { settings, outputs, histograms, training } = this;
    const { kernels, weights, scores, predicted } = histograms.space;
    const random = randomStream(this.seed, member > 0 ? `boosting ${member}` : "boosting");
    weights.set(this.weights);
    for (const row of heldBack ?? []) weights[row] = 0;
    this.startScores();
    const fitted = this.drawRows(1, random);
    const copies =
      training.repeated && training.weights
        ? outputs.totalWeight / training.weights.filter((count) => count > 0).length
        : 1;
    const planting = {
      maxLeaves: this.leaves[member],
      output: 0,
      fitted,
      others: 0,
      mask: training.mask,
      random,
      scale: this.scale,
      copies,
      writer,
    };
    let [best, leastLoss] = [0, Infinity];
    for (let round = 0; ; round++) {
      if (this.fold.classCount > 0)
        kernels.toProbabilities(predicted.byteOffset, scores.byteOffset, histograms.height, outputs.count);
      const loss = heldBack ? this.lossOf(heldBack) : -round;
      if (loss < leastLoss) [best, leastLoss] = [round, loss];
      if (best === round && (heldBack ? !settings.refit : round === rounds)) this.keepScores();
      if (round === rounds || round - best > settings.patience) return best;
      if (settings.rowShare < 1 && round % settings.roundsADraw === 0)
        planting.fitted = this.drawRows(settings.rowShare, random);
      planting.others = this.drawn.length - planting.fitted;
      this.addRound(planting);
    }
  }
}
