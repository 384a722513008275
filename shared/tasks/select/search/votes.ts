// Many short searches, each on a split of its own, vote on the columns. Each overfits its split, but they
// overfit differently, and agree on what is real. A round starts where the votes so far point.

import {
  type Conclusion,
  type Method,
  type Outcome,
  type Procedure,
  streamOf,
  type Unit,
} from "../../../core/methods/method.ts";
import { prepareLoss } from "../../../core/methods/scoring.ts";
import {
  checkSomeSucceeded,
  computedBy,
  flipScore,
  planOf,
  searchUnit,
} from "../../../core/methods/units.ts";
import { argmin, sum } from "../../../core/numeric/arrays.ts";
import type { Random } from "../../../core/numeric/random.ts";
import { anovaF } from "../../../core/operators/filters.ts";
import { unitCube } from "../../../core/optimizers/unit-cube.ts";
import { filterScores } from "../../../core/preparation/filter-scores.ts";
import type { SearchOutcome } from "../../../core/search/search.ts";
import { atMostRows } from "../../../core/table/pool.ts";
import { crossValidation, type Split } from "../../../core/table/splits.ts";
import { Ballots, type Pool } from "./ballots.ts";
import {
  bestFeatures,
  maskRepairer,
  requiredFeatures,
  type Selection,
  type SelectionContext,
  type SelectionSettings,
} from "./selection.ts";
import { chooseSize, lossesOfSizes, SIZE_FOLDS, sizesToTry } from "./sizes.ts";

const ROUNDS = 3;
const [SIZES_STAGE, ALL_ROWS_STAGE] = [ROUNDS + 1, ROUNDS + 2];
const SIZE_REPEATS = 2;
/** The filter and the sizes are judged on this many times the rows that a search gets. */
const LARGER_SAMPLE = 5;
/** What a column must earn, in the metric's units; for regression, as a share of the whole pool's loss. */
const COLUMN_COST = 0.001;

class Voting implements Procedure<Selection> {
  private readonly context: SelectionContext;
  private latest?: { rounds: number; ballots: Ballots };

  constructor(context: SelectionContext) {
    this.context = context;
  }

  unit(stage: number, index: number, earlier: Outcome[][]): Unit {
    const { context } = this;
    if (stage === 0) {
      const sample = (): SelectionContext["dataset"] =>
        this.sample(LARGER_SAMPLE, streamOf(context, "filter"));
      return { compute: () => ({ evaluations: 0, value: filterScores(sample(), anovaF) }) };
    }
    const ballots = this.ballotsAfter(earlier);
    if (stage <= ROUNDS) return this.search(ballots, stage, index);
    const random = streamOf(context, "sizes", stage, index);
    const sizes = stage === SIZES_STAGE ? sizesToTry(context) : this.finalists(earlier);
    const splits = (): Split[] =>
      stage === SIZES_STAGE ? this.sizeSplits(random) : crossValidation(context.dataset, 2, random).slice(-1);
    const score = (): Float64Array[] =>
      sizes.length === 1 && stage === ALL_ROWS_STAGE
        ? [Float64Array.of(0)]
        : splits().map((split) => lossesOfSizes(context, ballots.merits, sizes, split));
    return { compute: () => ({ evaluations: sizes.length, value: score() }) };
  }

  conclude(outcomes: Outcome[][]): Conclusion<Selection> {
    const { context } = this;
    const ballots = this.ballotsAfter(outcomes);
    const sizes = sizesToTry(context);
    const { losses, chosen } = this.choice(outcomes);
    const [onAllRows] = outcomes[ALL_ROWS_STAGE]?.flatMap(computedBy<Float64Array[]>) ?? [];
    const size = onAllRows ? this.finalists(outcomes)[argmin(onAllRows)] : sizes[chosen];
    const scores = losses.map((loss) => flipScore(context.settings, loss));
    const scoreBySize = sizes
      .map((each, at) => ({ size: each, score: scores[at] }))
      .filter(({ score }) => Number.isFinite(score));
    const answer = {
      features: bestFeatures(context, ballots.merits, size),
      votes: ballots.shares,
      scoreBySize,
    };
    return { answer, score: scores[sizes.indexOf(size)] };
  }

  private sample(times: number, random: Random): SelectionContext["dataset"] {
    return atMostRows(this.context.dataset, times * (this.context.settings.searchRows ?? Infinity), random);
  }

  /** Where rows abound, two folds of a fresh sample score as many rows as five would, for a quarter of the fitting. */
  private sizeSplits(random: Random): Split[] {
    const sample = this.sample(LARGER_SAMPLE, random);
    return crossValidation(sample, sample === this.context.dataset ? SIZE_FOLDS : 2, random);
  }

  private choice(outcomes: Outcome[][]): ReturnType<typeof chooseSize> {
    return chooseSize(this.context, outcomes[SIZES_STAGE].flatMap(computedBy<Float64Array[]>));
  }

  /** The size that won on samples, and the next: more rows can make use of more columns. */
  private finalists(outcomes: Outcome[][]): number[] {
    const { chosen } = this.choice(outcomes);
    return sizesToTry(this.context).slice(chosen, chosen + 2);
  }

  private poolOf(
    ballots: Ballots,
    round: number,
    index: number,
  ): Pool & { decode(genome: Float32Array): Uint8Array; context: SelectionContext } {
    const { dataset, settings } = this.context;
    const random = streamOf(this.context, "pool", round, index);
    const pool = ballots.drawPool(random, requiredFeatures(this.context), settings.minColumns);
    const context = {
      ...this.context,
      dataset: { ...dataset, features: pool.features.map((feature) => dataset.features[feature]) },
    };
    const repair = maskRepairer(context);
    const mask = new Uint8Array(pool.features.length);
    const merit = new Float64Array(mask.length);
    const decode = (genome: Float32Array): Uint8Array => {
      for (let gene = 0; gene < mask.length; gene++) {
        merit[gene] = pool.thresholds[gene] - genome[gene];
        mask[gene] = +(merit[gene] > 0);
      }
      return repair(mask, merit);
    };
    return { ...pool, decode, context };
  }

  private search(ballots: Ballots, round: number, index: number): Unit {
    const { features, decode, context } = this.poolOf(ballots, round, index);
    const plan = {
      ...planOf(context.settings, unitCube(features.length)),
      sizeOf: (genome: Float32Array) => sum(decode(genome)),
    };
    return searchUnit(
      plan,
      () => streamOf(context, "search", round, index),
      () => {
        const random = streamOf(context, "split", round, index);
        const splits = crossValidation(this.sample(1, random), context.settings.folds, random);
        const lossOf = prepareLoss(context, splits[index % splits.length]);
        const cost =
          COLUMN_COST * (context.settings.problem === "regression" ? Math.abs(lossOf({})) || 0 : 1);
        return (genome) => {
          const mask = decode(genome);
          return lossOf({ features: mask }) + cost * sum(mask);
        };
      },
    );
  }

  private ballotsAfter([[filter], ...later]: Outcome[][]): Ballots {
    const rounds = later.slice(0, ROUNDS);
    if (this.latest?.rounds === rounds.length) return this.latest.ballots;
    const ballots = new Ballots(computedBy(filter), this.context.settings.maxColumns);
    for (const [at, searches] of rounds.entries()) {
      checkSomeSucceeded(searches);
      const kept = (searches as SearchOutcome<Float32Array>[]).flatMap(({ best }, index) => {
        if (!best) return [];
        const { features, decode } = this.poolOf(ballots, at + 1, index);
        const mask = decode(best.genome);
        return [features.filter((_, gene) => mask[gene])];
      });
      ballots.countRound(kept);
    }
    this.latest = { rounds: rounds.length, ballots };
    return ballots;
  }
}

export const voting: Method<SelectionSettings, Selection> = {
  stages: ({ runs, evaluations, searchRows }) => [
    { name: "filter", units: 1, evaluations: 1 },
    ...Array.from({ length: ROUNDS }, (_, round) => ({
      name: `round ${round + 1}`,
      units: runs,
      evaluations,
    })),
    { name: "sizes", units: SIZE_REPEATS, evaluations: 10 * SIZE_FOLDS },
    ...(searchRows === undefined ? [] : [{ name: "all rows", units: 1, evaluations: 10 * SIZE_FOLDS }]),
  ],
  start: (context) => new Voting(context),
};
