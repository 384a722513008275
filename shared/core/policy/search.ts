// A gene for each row overfits the rows that score it. So the default sampling and weighting evolve a policy of a
// few genes. Several kinds of policy are tried with the user's model, searches refine the best, and new folds
// decide between that and changing nothing.

import { learners } from "../learners/registry.ts";
import type { Choice } from "../methods/choice.ts";
import { type Method, type MethodContext, type Outcome, streamOf, type Unit } from "../methods/method.ts";
import { prepareLoss, withOwnModel } from "../methods/scoring.ts";
import { computedBy, flipScore, planOf, searchUnit, winnersOf } from "../methods/units.ts";
import { argmin, mean, range, sum } from "../numeric/arrays.ts";
import { clampGene, unitCube } from "../optimizers/unit-cube.ts";
import { evaluateBatch, type Objective } from "../search/evaluation.ts";
import { isClear, lagBehind } from "../search/lag.ts";
import type { Settings } from "../settings.ts";
import type { Dataset } from "../table/dataset.ts";
import { atMostRows } from "../table/pool.ts";
import { crossValidation, USUAL_FOLDS, usualFolds } from "../table/splits.ts";
import type { Effort } from "./ensemble.ts";
import { type LabelQuality, labelQualityOf } from "./label-quality.ts";
import type { Gene, Policy, PolicyFinding } from "./policy.ts";
import { GREATEST, NO_CHANGE } from "./policy.ts";

const [STARTS, SEARCH, FINALISTS, APPLY] = range(4);

/** A small ensemble ranks policies as well as a large one does. */
const EFFORT = {
  searching: { folds: 3, trees: 20, neighbourRows: 1000, hurries: true },
  short: { trees: 100, neighbourRows: 3000, hurries: false },
  long: { folds: 5, trees: 30, neighbourRows: 3000, hurries: true },
};
const MOST_SHORT_ROWS = 5000;
/** Past this, the rows' neighbours take too long to find. */
const MOST_ROWS_FOR_EDITING = 20_000;
/** A long table has few gaps to fill. */
const MOST_FILLING_ROWS = 8000;
/** How far a search may move a gene, as a share of its range. */
const REACH = 0.4;

/** A model that fits every row needs suspects dropped; a smoother one only needs them to count less. */
const [FIRM, GENTLE] = [0, 1];

/** What every policy could make of some training rows. */
export interface PolicyRows<Answer> {
  /** With any rows that a policy may add. */
  dataset: Dataset;
  choiceOf(policy: Policy): Choice;
  answerOf(policy: Policy): Answer;
}

export interface PolicyScheme<Options extends Settings, Answer> {
  /** Where searches start: a firm policy, a gentle one, and any others. */
  kinds: Partial<Policy>[];
  /** No policy that is asked for will add more rows than the most of `policies`. */
  prepare(context: MethodContext<Options>, quality: LabelQuality, policies: Policy[]): PolicyRows<Answer>;
  unchanged(dataset: Dataset): Answer;
  /** Those that stay at 0. */
  inertGenes(settings: Options): Gene[];
}

/** With no policy, nothing changes. */
export function applyPolicy<Options extends Settings, Answer>(
  scheme: PolicyScheme<Options, Answer>,
  context: MethodContext<Options>,
  policy: Policy | undefined,
): Answer & PolicyFinding {
  const { dataset } = context;
  if (!policy && context.inOuterFold) return { ...scheme.unchanged(dataset), policy };
  // Each row's label quality is used on its own, so it is worth twice the folds that a mean needs.
  const short = { ...EFFORT.short, folds: 2 * usualFolds(dataset) };
  const effort: Effort = dataset.labelled.length > MOST_SHORT_ROWS ? EFFORT.long : short;
  const quality = labelQualityOf(context, effort);
  const answer = policy
    ? scheme.prepare(context, quality, [policy]).answerOf(policy)
    : scheme.unchanged(dataset);
  return { ...answer, policy, suspects: { predictions: quality.predictions, chances: quality.chances } };
}

class PolicySearch<Options extends Settings, Answer> {
  private readonly scheme: PolicyScheme<Options, Answer>;
  private readonly context: MethodContext<Options>;
  private readonly genes: Gene[];

  constructor(scheme: PolicyScheme<Options, Answer>, context: MethodContext<Options>) {
    const { dataset, settings } = context;
    const inert = [
      ...scheme.inertGenes(settings),
      ...(settings.problem === "regression" ? ["balance", "cleanRare", "editing"] : []),
      ...(dataset.labelled.length > MOST_ROWS_FOR_EDITING ? ["editing"] : []),
    ];
    this.scheme = scheme;
    this.context = context;
    this.genes = (Object.keys(GREATEST) as Gene[]).filter((gene) => !inert.includes(gene));
  }

  unit(stage: number, index: number, earlier: Outcome[][]): Unit {
    const { context } = this;
    if (stage === SEARCH) return this.search(this.starts()[this.bestStart(earlier)], index);
    if (stage === APPLY)
      return {
        compute: () => ({
          evaluations: 0,
          value: applyPolicy(this.scheme, context, this.choose(earlier).policy),
        }),
      };
    const policies = stage === STARTS ? this.starts() : this.finalists(earlier);
    return {
      compute: () => {
        const fold = this.foldsOf(withOwnModel(context), policies, {
          folds: usualFolds(context.dataset),
          name: `race ${stage}`,
        }).at(index);
        return {
          evaluations: fold ? policies.length : 0,
          value: fold ? [evaluateBatch(fold(), policies).losses] : [],
        };
      },
    };
  }

  conclude(outcomes: Outcome[][]) {
    return {
      answer: computedBy<Answer>(outcomes[APPLY][0]),
      score: flipScore(this.context.settings, this.choose(outcomes).loss),
    };
  }

  private policyWith(amountOf: (gene: Gene, position: number) => number): Policy {
    const policy = {
      ...NO_CHANGE,
      ...Object.fromEntries(this.genes.map((gene, at) => [gene, amountOf(gene, at)])),
    };
    const fill = Math.min(policy.fill, MOST_FILLING_ROWS / this.context.dataset.labelled.length);
    return { ...policy, fill, editing: Math.round(policy.editing) };
  }

  /** The first changes nothing. */
  private starts(): Policy[] {
    return [NO_CHANGE, ...this.scheme.kinds.map((kind) => this.policyWith((gene) => kind[gene] ?? 0))];
  }

  /** The best of several noisy scores is mostly luck, so the kind that suits the model stays unless it is clearly behind. */
  private bestStart(outcomes: Outcome[][]): number {
    const losses = this.scheme.kinds.map((_, at) => lossesIn(outcomes[STARTS], at + 1));
    const [usual, leader] = [
      learners[this.context.settings.model].calibrated ? GENTLE : FIRM,
      argmin(losses.map(mean)),
    ];
    return 1 + (isClear(lagBehind(losses[usual], losses[leader])) ? leader : usual);
  }

  private near(start: Policy, genome: ArrayLike<number>): Policy {
    // Editing has three whole steps, and a search must reach them all.
    const reachOf = (gene: Gene): number => (gene === "editing" ? 1 : REACH);
    return this.policyWith(
      (gene, at) =>
        GREATEST[gene] * clampGene(start[gene] / GREATEST[gene] + reachOf(gene) * (2 * genome[at] - 1)),
    );
  }

  /** Each prepares one fold, whose ensemble sees its training rows alone. */
  private foldsOf(
    context: MethodContext<Options>,
    policies: Policy[],
    { folds, name }: { folds: number; name: string },
  ): (() => Objective<Policy>)[] {
    const random = streamOf(context, name);
    const sampled = atMostRows(context.dataset, context.settings.searchRows ?? Infinity, random);
    return crossValidation(sampled, folds, random).map(({ train, validation }, fold) => () => {
      const inner = {
        ...context,
        seed: `${context.seed} ${name} ${fold}`,
        dataset: { ...sampled, labelled: train },
      };
      const { dataset, choiceOf } = this.scheme.prepare(
        inner,
        labelQualityOf(inner, EFFORT.searching),
        policies,
      );
      const lossOf = prepareLoss({ ...context, dataset }, { train: dataset.labelled, validation });
      return (policy) => lossOf(choiceOf(policy));
    });
  }

  private search(start: Policy, index: number): Unit {
    const { context } = this;
    const plan = {
      ...planOf(context.settings, unitCube(this.genes.length)),
      sizeOf: (genome: Float32Array) => sum(genome),
    };
    return searchUnit(
      plan,
      () => streamOf(context, "search", index),
      () => {
        const largest = {
          ...this.near(
            start,
            this.genes.map(() => 1),
          ),
          copies: 0,
        };
        const folds = this.foldsOf(context, [largest], {
          folds: context.settings.folds,
          name: `folds ${index}`,
        }).map((prepare) => prepare());
        return (genome) => mean(folds.map((lossOf) => lossOf(this.near(start, genome))));
      },
    );
  }

  /** Nothing, the best start, and the mean of the searches' winners. */
  private finalists(outcomes: Outcome[][]): Policy[] {
    const start = this.starts()[this.bestStart(outcomes)];
    const winners = winnersOf<Float32Array>(outcomes[SEARCH]);
    return [
      NO_CHANGE,
      start,
      this.near(
        start,
        this.genes.map((_, at) => mean(winners.map(({ genome }) => genome[at]))),
      ),
    ];
  }

  /** A search chose among many, so its policy must be clearly ahead. No policy is kept unless it beats changing nothing. */
  private choose(outcomes: Outcome[][]): { policy?: Policy; loss: number } {
    const [, start, evolved] = this.finalists(outcomes);
    const [ofNothing, ofStart, ofEvolved] = [0, 1, 2].map((at) => lossesIn(outcomes[FINALISTS], at));
    const earlier = (at: number): number[] => lossesIn(outcomes[STARTS], at);
    const choices = [
      { policy: undefined, loss: mean([...earlier(0), ...ofNothing]) },
      { policy: start, loss: mean([...earlier(this.bestStart(outcomes)), ...ofStart]) },
    ];
    const wins = [ofNothing, ofStart].every((others) => isClear(lagBehind(others, ofEvolved)));
    return wins
      ? { policy: evolved, loss: mean(ofEvolved) }
      : choices[argmin(choices.map(({ loss }) => loss))];
  }
}

/** One policy's loss on each fold of a race. */
function lossesIn(race: Outcome[], policy: number): number[] {
  return race.flatMap(computedBy<Float64Array[]>).map((losses) => losses[policy]);
}

export function policyMethod<Options extends Settings, Answer>(
  scheme: PolicyScheme<Options, Answer>,
): Method<Options, Answer> {
  return {
    stages: ({ runs, evaluations }) => [
      { name: "starts", units: USUAL_FOLDS, evaluations: 3 },
      { name: "search", units: runs, evaluations },
      { name: "finalists", units: USUAL_FOLDS, evaluations: 2 },
      { name: "apply", units: 1, evaluations: 10 },
    ],
    start: (context) => new PolicySearch(scheme, context),
  };
}
