// The rounds that look for a law, before any term is evolved. Each round's first run continues from the laws found
// so far, and its other runs start afresh.
import { lazily } from "../../../../core/lazily.ts";
import { type Outcome, type Stage, streamOf, type Unit } from "../../../../core/methods/method.ts";
import { SKIPPED } from "../../../../core/methods/units.ts";
import { MOST_NODES } from "../../../../core/programs/evaluator.ts";
import { sizeOf } from "../../../../core/programs/tree.ts";
import { type GpContext, type GpSettings, USUAL_NODES } from "../context.ts";
import { isExact, type Law, LawFitter } from "./fitter.ts";
import { formulaOf } from "./formula.ts";
import { archiveOf, isHopeless, type LawOutcome, lawSearchUnit } from "./search.ts";

/** Unless `--laws` is given, a search gets this share of a term's candidates. */
const SHARE_OF_EVALUATIONS = 0.3;
/** Each candidate is fitted, which costs as much as scoring this many trees. */
const COST = 60;
/** Most tables follow no law, so a search that may give up uses about this share of each round. */
const USUAL_SHARES = [0.5, 0.05, 0.05];

const budgetOf = ({ laws, evaluations }: GpSettings): number =>
  laws ?? Math.ceil(SHARE_OF_EVALUATIONS * evaluations);

const mayGiveUp = ({ laws, time, budgets }: GpSettings): boolean => (laws ?? time ?? budgets) === undefined;

export function lawStages(settings: GpSettings): Stage[] {
  const { problem, primitives, maxNodes, runs } = settings;
  const hasArithmetic = ["add", "multiply"].every((name) => primitives?.includes(name) ?? true);
  if (problem !== "regression" || !hasArithmetic || maxNodes < USUAL_NODES || budgetOf(settings) === 0)
    return [];
  return USUAL_SHARES.map((share, round) => ({
    name: `law ${round + 1}`,
    units: runs,
    evaluations: budgetOf(settings),
    cost: COST * (mayGiveUp(settings) ? share : 1),
    metric: "r2",
  }));
}

const lawsIn = (outcomes: Outcome[][]): Law[] =>
  archiveOf(outcomes.flat().flatMap((outcome) => (outcome as Partial<LawOutcome>).laws ?? []));

/** A law's products are often longer than the usual tree, so `--max-nodes` binds them only if it was given. */
export function allowedLaws(outcomes: Outcome[][], { terms, maxNodes, asked }: GpSettings): Law[] {
  const mostNodes = asked.step.maxNodes === undefined ? MOST_NODES : maxNodes;
  return lawsIn(outcomes).filter(({ sum }) => {
    const own = formulaOf(sum).terms;
    return own.length <= terms && own.every(({ tree }) => sizeOf(tree) <= mostNodes);
  });
}

export function lawUnit(gp: GpContext, round: number, run: number, earlier: Outcome[][]): Unit {
  const { context } = gp;
  const laws = lawsIn(earlier.slice(0, round));
  if (isExact(laws[0]) || (round > 0 && mayGiveUp(context.settings) && isHopeless(laws))) return SKIPPED;
  return lawSearchUnit({
    fitter: lazily(() => new LawFitter(gp, streamOf(context, "law rows", round, run))),
    random: () => streamOf(context, "law", round, run),
    evaluations: budgetOf(context.settings),
    inherited: run === 0 ? laws : [],
    mayGiveUp: mayGiveUp(context.settings),
  });
}
