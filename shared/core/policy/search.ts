// A gene for each row overfits the rows that score it. So the default sampling and weighting evolve a policy
// of a few genes, each search on folds of its own. The averaged policy is compared with the unchanged table
// on new folds.

import type { Choice } from "../methods/choice.ts";
import { type Method, type MethodContext, type Outcome, streamOf } from "../methods/method.ts";
import { prepareLoss, withOwnModel } from "../methods/scoring.ts";
import { computedBy, flipScore, planOf, searchUnit, winnersOf } from "../methods/units.ts";
import { mean, sum, variance } from "../numeric/arrays.ts";
import { unitCube } from "../optimizers/unit-cube.ts";
import { evaluateBatch, type Objective } from "../search/evaluation.ts";
import type { Settings } from "../settings.ts";
import type { Dataset } from "../table/dataset.ts";
import { atMostRows } from "../table/pool.ts";
import { crossValidation } from "../table/splits.ts";
import type { PolicyClass } from "./policy.ts";
import { POLICY_GENES, type Policy, policyClasses, policyOf } from "./policy.ts";

const FINAL_REPEATS = 2;
/** Preparing a unit's folds costs about as much as this many candidates. */
const FINALIST_COST = 10;
/** In standard errors. */
const MARGIN = 0.5;
/** A small ensemble ranks policies as well as a large one does. */
const EFFORT = { searching: { folds: 3, trees: 20 }, answering: { folds: 5, trees: 30 } };
const NOTHING = new Float32Array(POLICY_GENES.length);
/** The middle of every gene's range, which does well on most tables. */
const MIDDLE = NOTHING.map(() => 0.5);

/** What every policy could make of some training rows. */
export interface PolicyRows<Answer> {
  /** With any rows that a policy may add. */
  dataset: Dataset;
  choiceOf(policy: Policy): Choice;
  answerOf(policy: Policy): Answer;
}

export interface PolicyScheme<Options extends Settings, Answer> {
  prepare(context: MethodContext<Options>, classes: PolicyClass[]): PolicyRows<Answer>;
  unchanged(dataset: Dataset): Answer;
}

/** Winners are averaged with the middle: picking the best-scoring one did worse on new rows. */
function finalistsOf(searches: Outcome[]): Float32Array[] {
  const genomes = [MIDDLE, ...winnersOf<Float32Array>(searches).map(({ genome }) => genome)];
  return [NOTHING, NOTHING.map((_, gene) => mean(genomes.map((genome) => genome[gene])))];
}

/**
 * "Change nothing" wins a tie, or a lead beyond the noise. A rule helps far more often than not, and with a
 * rare class the folds are noisy enough to hide that.
 */
function chooseFinalist(
  [searches, repeats]: Outcome[][],
  folds: number,
): { genome: Float32Array; loss: number } {
  const [, rule] = finalistsOf(searches);
  const losses = repeats.flatMap(computedBy<Float64Array[]>);
  const [untouched, changed] = [0, 1].map((finalist) => mean(losses.map((fold) => fold[finalist])));
  const error = Math.sqrt(variance(losses.map((fold) => fold[0] - fold[1])) / folds) || 0;
  return untouched + MARGIN * error <= changed
    ? { genome: NOTHING, loss: untouched }
    : { genome: rule, loss: changed };
}

/** With no policy, nothing changes. */
export function applyPolicy<Options extends Settings, Answer>(
  scheme: PolicyScheme<Options, Answer>,
  context: MethodContext<Options>,
  policy: Policy | undefined,
): Answer {
  return policy
    ? scheme.prepare(context, policyClasses(context, EFFORT.answering)).answerOf(policy)
    : scheme.unchanged(context.dataset);
}

export function policyMethod<Options extends Settings, Answer>(
  scheme: PolicyScheme<Options, Answer>,
): Method<Options, Answer> {
  function prepareFolds(
    context: MethodContext<Options>,
    ...path: (string | number)[]
  ): Objective<Float32Array>[] {
    const random = streamOf(context, ...path);
    const sampled = atMostRows(context.dataset, context.settings.searchRows ?? Infinity, random);
    return crossValidation(sampled, context.settings.folds, random).map(({ train, validation }, fold) => {
      const seed = [context.seed, ...path, fold].join(" ");
      const inner = { ...context, seed, dataset: { ...sampled, labelled: train } };
      const { dataset, choiceOf } = scheme.prepare(inner, policyClasses(inner, EFFORT.searching));
      const lossOf = prepareLoss({ ...context, dataset }, { train: dataset.labelled, validation });
      return (genome) => lossOf(choiceOf(policyOf(genome)));
    });
  }

  return {
    stages: ({ runs, evaluations }) => [
      { name: "search", units: runs, evaluations },
      { name: "finalists", units: FINAL_REPEATS, evaluations: FINALIST_COST },
      { name: "apply", units: 1, evaluations: 1 },
    ],
    start: (context) => ({
      unit(stage, index, earlier) {
        if (stage === 0) {
          const plan = {
            ...planOf(context.settings, unitCube(POLICY_GENES.length)),
            sizeOf: (genome: Float32Array) => sum(genome),
          };
          return searchUnit(
            plan,
            () => streamOf(context, "search", index),
            () => {
              const folds = prepareFolds(context, "folds", index);
              return (genome) => mean(folds.map((lossOf) => lossOf(genome)));
            },
          );
        }
        if (stage === 1) {
          const finalists = finalistsOf(earlier[0]);
          const race = (): Float64Array[] =>
            prepareFolds(withOwnModel(context), "finalists", index).map(
              (fold) => evaluateBatch(fold, finalists).losses,
            );
          return { compute: () => ({ evaluations: finalists.length, value: race() }) };
        }
        const { genome } = chooseFinalist(earlier, context.settings.folds);
        const answer = (): Answer =>
          applyPolicy(scheme, context, genome === NOTHING ? undefined : policyOf(genome));
        return { compute: () => ({ evaluations: 0, value: answer() }) };
      },
      conclude: (outcomes) => ({
        answer: computedBy(outcomes[2][0]),
        score: flipScore(context.settings, chooseFinalist(outcomes, context.settings.folds).loss),
      }),
    }),
  };
}
