import type { Conclusion, Outcome } from "../../../core/methods/method.ts";
import { computedBy, winnersOf } from "../../../core/methods/units.ts";
import { metrics } from "../../../core/metrics/registry.ts";
import { prepareScorer, truthOf } from "../../../core/metrics/scorers.ts";
import { gather } from "../../../core/numeric/arrays.ts";
import { inputsUsed, renumbered, type Tree } from "../../../core/programs/tree.ts";
import type { SampledOutcome } from "../../../core/samplers/sampled-search.ts";
import type { GpContext } from "./context.ts";
import { type Formula, type FormulaModel, type FrontEntry, predictorOf, treesOf } from "./formula.ts";

export interface GpAnswer extends FormulaModel {
  /** On the training rows: for each true class, how many were predicted as each class. */
  confusion: number[][];
  front?: FrontEntry[];
}

/** The best trees of one formula's searches. Runs are assigned to the formulas in turn. */
export function finalistsFor(formula: number, formulas: number, searches: Outcome[]): Tree[] {
  const own = searches.filter((_, run) => run % formulas === formula) as Partial<SampledOutcome<Tree>>[];
  const winners = winnersOf<Tree>(own as Outcome[]).map(({ genome }) => genome);
  return own[0].finalists ? own.flatMap(({ finalists = [] }) => finalists) : winners;
}

/** The finished formulas over only the inputs that they read, scored on training rows. */
export function answerOf(
  gp: GpContext,
  formulas: Formula[],
  labelled = gp.context.dataset.labelled,
): Conclusion<GpAnswer> {
  const { dataset, settings } = gp.context;
  const { features, target } = dataset;
  const used = inputsUsed(treesOf(formulas));
  const model = {
    inputs: used.map((input) => gp.inputs()[input]),
    formulas: formulas.map((formula) => ({
      ...formula,
      terms: formula.terms.map(({ weight, tree }) => ({ weight, tree: renumbered(tree, used) })),
    })),
  };
  const rows = { columns: features, rows: labelled };
  const predictions = predictorOf(model, metrics[settings.metric].needsProbabilities)(rows);
  const answers = gather(target.values, labelled);
  const confusion = target.classes.map(() => target.classes.map(() => 0));
  if (confusion.length > 0)
    for (let at = 0; at < answers.length; at++) confusion[answers[at]][predictions.values[at]]++;
  const score = prepareScorer(settings, truthOf(dataset, labelled))(predictions);
  return { answer: { ...model, confusion }, score: Number.isFinite(score) ? score : undefined };
}

/** Every method ends with one unit that computes the answer. */
export function lastValue(outcomes: Outcome[][]): Conclusion<GpAnswer> {
  return computedBy(outcomes[outcomes.length - 1][0]);
}
