// The formulas that no smaller one fits better.
import type { Conclusion } from "../../../core/methods/method.ts";
import { sum, thinned } from "../../../core/numeric/arrays.ts";
import { sizeOf } from "../../../core/programs/tree.ts";
import { answerOf, type GpAnswer } from "./answer.ts";
import type { GpContext } from "./context.ts";
import { type Formula, type FrontEntry, scoresOf, treesOf } from "./formula.ts";
import { goalOf } from "./goal.ts";
import { fitThresholds } from "./threshold.ts";
import { devianceOf } from "./weights.ts";

/** The front is scored on at most this many rows. Only the chosen formula's threshold is fitted to all. */
const MOST_FRONT_ROWS = 20_000;

/** The trees' nodes, and a weight for each. */
const formulaSize = (formulas: Formula[]): number => sum(treesOf(formulas).map((tree) => 1 + sizeOf(tree)));

/** The answer for `chosen`, with the front that it and `others` make. It also fits their thresholds. */
export function answerWithFront(gp: GpContext, chosen: Formula[], others: Formula[][]): Conclusion<GpAnswer> {
  const { context } = gp;
  function scoresOn(rows: Int32Array, candidates: Formula[][]): Float64Array[][] {
    const { evaluator } = gp.evaluationSet(rows, treesOf(candidates.flat()));
    return candidates.map((formulas) => formulas.map((formula) => scoresOf(formula, evaluator)));
  }
  const final = fitThresholds(context, chosen, scoresOn(context.dataset.labelled, [chosen])[0]);
  const rows = thinned(context.dataset.labelled, MOST_FRONT_ROWS);
  const narrower = { ...context, dataset: { ...context.dataset, labelled: rows } };
  const all = [
    final,
    ...others.filter((formulas) => formulaSize(formulas) > 0 && formulaSize(formulas) !== formulaSize(final)),
  ];
  const points = scoresOn(rows, all).map((scores, at) => ({
    formulas: all[at],
    scores,
    size: formulaSize(all[at]),
    deviance: sum(
      all[at].map((formula, own) => devianceOf(scores[own], goalOf(context.dataset, formula, rows))),
    ),
  }));
  const kept: typeof points = [];
  for (const point of points.sort((a, b) => a.size - b.size || a.deviance - b.deviance))
    if (point.formulas === final || kept.every(({ deviance }) => point.deviance < deviance)) kept.push(point);
  const front = kept.map(({ formulas, scores, size }): FrontEntry => {
    const isChosen = formulas === final || undefined;
    const { answer, score } = answerOf(
      gp,
      isChosen ? final : fitThresholds(narrower, formulas, scores),
      rows,
    );
    return { size, score, isChosen, inputs: answer.inputs, formulas: answer.formulas };
  });
  const { answer, score } = answerOf(gp, final);
  return { answer: { ...answer, front }, score };
}
