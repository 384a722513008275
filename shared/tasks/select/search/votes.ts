// The evidence orders the columns, and a race finds about how many to keep. No order can say that two columns
// repeat each other or only work together, so searches then evolve that subset. Their winners' vote and the best
// sizes meet in a last race, on new folds.

import { lazily } from "../../../core/lazily.ts";
import type { Conclusion, Method, Outcome, Procedure, Unit } from "../../../core/methods/method.ts";
import { streamOf } from "../../../core/methods/method.ts";
import { withOwnModel } from "../../../core/methods/scoring.ts";
import {
  checkSomeSucceeded,
  computedBy,
  flipScore,
  planOf,
  searchUnit,
} from "../../../core/methods/units.ts";
import { argsortDown, mean, range, sum } from "../../../core/numeric/arrays.ts";
import { unitCube } from "../../../core/optimizers/unit-cube.ts";
import { isClear, lagBehind } from "../../../core/search/lag.ts";
import type { SearchOutcome } from "../../../core/search/search.ts";
import { atMostRows, sampleTable } from "../../../core/table/pool.ts";
import { crossValidation, repeatedFolds } from "../../../core/table/splits.ts";
import { evidenceOf } from "./evidence.ts";
import type { Runner } from "./race.ts";
import { guardOwnMetric, isAsGood, leaderOf, race, smallestGood } from "./race.ts";
import type { Evidence, Selection, SelectionContext, SelectionSettings } from "./selection.ts";
import { bestFeatures, columnLimit, maskRepairer, requiredFeatures, STATUS } from "./selection.ts";
import { sizesUpTo } from "./sizes.ts";
import { smoothMetricOf, subsetFitter } from "./subset-loss.ts";

const [EVIDENCE, SIZES, SEARCH, FINALISTS] = range(4);
/** A search sees twice as many columns as the subset that it starts from, and at least this many. */
const LEAST_POOL = 24;
/**
 * The chance that a first candidate has a column inside that subset, or outside it. The second is scaled down where
 * the outside is larger, so that a candidate gains a few more columns than it loses.
 */
const CHANCE = { inside: 0.8, outside: 0.3 };
/** What a column must earn, as a share of the loss. */
const COLUMN_COST = 0.001;
/** The searches fit many subsets, so each samples a longer table down to this. */
const EVOLVING_ROWS = 4000;

/** The features that a search may choose from, each with a gene. */
interface Pool {
  features: number[];
  decode(genome: Float32Array): Uint8Array;
}

/** Higher for a feature that lasted longer, and above 0 only if it is not rejected. */
function meritsOf({ order, statuses }: Evidence): Float64Array {
  const merits = new Float64Array(order.length);
  for (const [place, feature] of order.entries())
    merits[feature] = (statuses[feature] === STATUS.rejected ? 0 : order.length) - place;
  return merits;
}

class Voting implements Procedure<Selection> {
  private readonly context: SelectionContext;
  private readonly sampled = lazily((): SelectionContext => {
    const { dataset, settings } = this.context;
    return {
      ...this.context,
      dataset: sampleTable(dataset, settings.searchRows ?? Infinity, streamOf(this.context, "rows")),
    };
  });

  constructor(context: SelectionContext) {
    this.context = context;
  }

  unit(stage: number, index: number, earlier: Outcome[][]): Unit {
    if (stage === EVIDENCE) return { compute: () => ({ evaluations: 0, value: evidenceOf(this.sampled()) }) };
    if (stage === SEARCH) return this.search(this.poolOf(earlier), index);
    return {
      compute: () => {
        const runners = stage === SIZES ? this.raceSizes(earlier) : this.raceFinalists(earlier);
        return { evaluations: runners.length, value: runners };
      },
    };
  }

  conclude(outcomes: Outcome[][]): Conclusion<Selection> {
    const scoreOf = ({ ownLosses }: Runner): number => flipScore(this.context.settings, mean(ownLosses));
    const evidence = computedBy<Evidence>(outcomes[EVIDENCE][0]);
    const finalists = computedBy<Runner[]>(outcomes[FINALISTS][0]);
    const chosen = guardOwnMetric(this.context, this.winnerAmong(finalists, evidence), finalists);
    const scoreBySize = computedBy<Runner[]>(outcomes[SIZES][0])
      .map((runner) => ({ size: sum(runner.mask), score: scoreOf(runner) }))
      .filter(({ score }) => Number.isFinite(score));
    return { answer: { features: chosen.mask, evidence, scoreBySize }, score: scoreOf(chosen) };
  }

  /**
   * The rows that chose a subset flatter it, but not the whole table. So the whole table wins if it is clearly ahead,
   * as where many weak columns count together. And where most columns carry evidence, there is little to gain by
   * dropping any of those, so they all stay unless a subset is clearly as good as the whole table.
   */
  private winnerAmong(runners: Runner[], evidence: Evidence): Runner {
    const { context } = this;
    const most = this.mostColumns(evidence);
    const others = runners.filter(({ mask, lasted }) => lasted && sum(mask) <= most);
    const leader = leaderOf(runners);
    const wholeWins =
      others.length === 0 ||
      (!others.includes(leader) && isClear(lagBehind(leaderOf(others).losses, leader.losses)));
    const winner = smallestGood(context, wholeWins ? runners : others);
    const whole = runners.find(({ mask, lasted }) => lasted && mask.every(Boolean));
    const isRisky =
      !wholeWins &&
      whole &&
      smoothMetricOf(context.settings) &&
      2 * most > whole.mask.length &&
      !isAsGood(context, winner, whole);
    // The first runner has every column that is not rejected.
    return isRisky && runners[0].lasted ? runners[0] : winner;
  }

  /** The number of columns that are not rejected, within the user's limits. */
  private mostColumns({ statuses }: Evidence): number {
    const { settings } = this.context;
    const required = requiredFeatures(this.context);
    const count = statuses.filter(
      (status, feature) => status !== STATUS.rejected || required.includes(feature),
    ).length;
    return Math.max(settings.minColumns, Math.min(count, columnLimit(settings)));
  }

  private raceSizes(earlier: Outcome[][]): Runner[] {
    const context = this.sampled();
    const evidence = computedBy<Evidence>(earlier[EVIDENCE][0]);
    const merits = meritsOf(evidence);
    const masks = sizesUpTo(context, this.mostColumns(evidence)).map((size) =>
      bestFeatures(context, merits, size),
    );
    return race(
      context,
      masks,
      crossValidation(context.dataset, context.settings.folds, streamOf(context, "sizes")),
    );
  }

  private poolOf(earlier: Outcome[][]): Pool {
    const { context } = this;
    const merits = meritsOf(computedBy(earlier[EVIDENCE][0]));
    const start = smallestGood(context, computedBy(earlier[SIZES][0])).mask;
    const size = sum(start);
    const others = argsortDown(merits)
      .filter((feature) => !start[feature] && merits[feature] > 0)
      .slice(0, Math.max(size, LEAST_POOL - size));
    const features = [...range(start.length).filter((feature) => start[feature]), ...others];
    const outside = CHANCE.outside * Math.min(1, size / others.length);
    const repair = maskRepairer(context);
    const merit = new Float64Array(start.length).fill(-Infinity);
    return {
      features,
      decode(genome) {
        const mask = new Uint8Array(start.length);
        for (const [gene, feature] of features.entries()) {
          merit[feature] = (start[feature] ? CHANCE.inside : outside) - genome[gene];
          mask[feature] = +(merit[feature] > 0);
        }
        return repair(mask, merit);
      },
    };
  }

  private search({ features, decode }: Pool, index: number): Unit {
    const { context } = this;
    const plan = {
      ...planOf(context.settings, unitCube(features.length)),
      sizeOf: (genome: Float32Array) => sum(decode(genome)),
    };
    return searchUnit(
      plan,
      () => streamOf(context, "search", index),
      () => {
        const random = streamOf(context, "folds", index);
        const dataset = atMostRows(this.sampled().dataset, EVOLVING_ROWS, random);
        const fits = crossValidation(dataset, context.settings.folds, random).map((split) =>
          subsetFitter({ ...context, dataset }, features, split),
        );
        // Many genomes decode to one subset.
        const known = new Map<string, number>();
        return (genome) => {
          const mask = decode(genome);
          const key = features.map((feature) => mask[feature]).join("");
          const loss = known.getOrInsertComputed(key, () => mean(fits.map((fit) => fit(mask).loss)));
          if (context.settings.objective !== undefined) return loss;
          return loss + COLUMN_COST * Math.abs(loss) * sum(mask);
        };
      },
    );
  }

  private raceFinalists(earlier: Outcome[][]): Runner[] {
    checkSomeSucceeded(earlier[SEARCH]);
    const context = withOwnModel(this.sampled());
    const { dataset, settings } = context;
    const { decode } = this.poolOf(earlier);
    const winners = (earlier[SEARCH] as SearchOutcome<Float32Array>[]).flatMap(({ best }) =>
      best ? [decode(best.genome)] : [],
    );
    const votes = Array.from(dataset.features, (_, feature) => mean(winners.map((mask) => mask[feature])));
    const sizes = computedBy<Runner[]>(earlier[SIZES][0]).filter(({ lasted }) => lasted);
    const evidence = computedBy<Evidence>(earlier[EVIDENCE][0]);
    const masks = [
      bestFeatures(context, meritsOf(evidence), this.mostColumns(evidence)),
      ...sizes.map(({ mask }) => mask),
      bestFeatures(context, votes, Math.round(mean(winners.map(sum)))),
      bestFeatures(context, votes, votes.filter((share) => share > 0.5).length),
      ...(columnLimit(settings) < votes.length ? [] : [new Uint8Array(votes.length).fill(1)]),
    ];
    return race(context, masks, repeatedFolds(dataset, streamOf(context, "finalists")));
  }
}

/** A fit on a few columns, with the model's quick settings, as a share of a whole fit. */
const QUICK_FIT = 1 / 8;

export const voting: Method<SelectionSettings, Selection> = {
  stages: (settings) => [
    { name: "evidence", units: 1, evaluations: 80, cost: QUICK_FIT, indivisible: true },
    { name: "sizes", units: 1, evaluations: 10, cost: 2 * QUICK_FIT, indivisible: true },
    {
      name: "search",
      units: settings.runs,
      evaluations: settings.evaluations,
      cost: QUICK_FIT,
      metric: smoothMetricOf(settings),
    },
    { name: "finalists", units: 1, evaluations: 25, cost: 2 * QUICK_FIT, indivisible: true },
  ],
  start: (context) => new Voting(context),
};
