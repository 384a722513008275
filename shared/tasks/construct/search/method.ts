import { lazily } from "../../../core/lazily.ts";
import type { Method, Outcome, SearchUnit, Stage, Unit } from "../../../core/methods/method.ts";
import { computedBy, SKIPPED } from "../../../core/methods/units.ts";
import { range } from "../../../core/numeric/arrays.ts";
import type { Operator, Tree } from "../../../core/programs/tree.ts";
import { treeSearchUnit } from "../../../core/programs/tree-search.ts";
import type { SampledOutcome } from "../../../core/samplers/sampled-search.ts";
import { poolOf } from "../../../core/table/pool.ts";
import type { ConstructAnswer } from "./answer.ts";
import { answerOf } from "./answer.ts";
import type { Progress } from "./rounds.ts";
import { Rounds } from "./rounds.ts";
import { evaluatorFor, leafReader, screenOn } from "./screens.ts";
import type { ConstructSettings } from "./settings.ts";
import { allows, suitsTrees } from "./settings.ts";
import { spaceAround } from "./tree-proposals.ts";
import { validateColumns } from "./validation.ts";
import type { Leaf } from "./working-table.ts";
import { WorkingTable } from "./working-table.ts";

/** Each search passes this many formulas on to the round's choice. */
const FINALISTS = 4;
const TREE_OPERATORS: Operator[] = ["add", "subtract", "multiply", "divide"];
/** Operators are drawn evenly from the list, so a product is twice as likely as each of the others. */
const LINEAR_OPERATORS: Operator[] = ["add", "subtract", "multiply", "multiply", "min", "max"];
/** A round's fits and screens cost about as much as this many of a search's candidates. */
const ROUND_COST = 3000;
/** Scoring a formula, as a share of a fit of the model. */
const FORMULA_COST = 0.002;

function stagesOf({ rounds, runs, evaluations }: ConstructSettings): Stage[] {
  const inOneGo = (name: string, formulas = ROUND_COST): Stage => ({
    name,
    units: 1,
    evaluations: formulas,
    indivisible: true,
  });
  return [
    inOneGo("survey", 2 * ROUND_COST),
    ...Array.from(range(rounds)).flatMap((round) => [
      { name: `round ${round + 1}`, units: runs, evaluations, metric: "merit" },
      inOneGo(`choice ${round + 1}`),
    ]),
    inOneGo("judging"),
  ].map((stage) => ({ ...stage, cost: FORMULA_COST }));
}

/** Runs are dealt to the outputs in turn, and each grows one of that output's best candidates. */
function evolution(rounds: Rounds, progress: Progress, path: [stage: number, run: number]): SearchUnit {
  const { context } = rounds.table;
  const guides = rounds.guidesOf(progress);
  const { settings, dataset } = context;
  const [output, place] = [path[1] % guides.length, Math.floor(path[1] / guides.length)];
  const seed = progress.candidates[output][place];
  const leaves = lazily(() => rounds.leavesOf(progress));
  const grammar = {
    inputs: 0,
    operators: suitsTrees(settings) ? TREE_OPERATORS : LINEAR_OPERATORS,
    depth: 1,
    maxNodes: settings.maxNodes,
    drawValue: () => 0,
  };
  return treeSearchUnit<Leaf>(context, {
    path,
    space: spaceAround(seed, progress.operands, grammar),
    finalists: FINALISTS,
    pool: lazily(() => poolOf(dataset)),
    evaluatorFor: (rows) => evaluatorFor(leaves(), rows, rounds.basisSize()),
    readerFor: leafReader,
    objectiveOn({ evaluator, rows }) {
      const screen = screenOn(evaluator, guides[output], rows, rounds.termsOf(progress));
      return (tree) => -screen.meritOf(tree);
    },
  });
}

function winnersByOutput(searches: Outcome[], outputs: number): Tree[][] {
  const treesOf = ({ best, finalists }: Partial<SampledOutcome<Tree>>): Tree[] =>
    finalists ?? (best ? [best.genome] : []);
  return Array.from(range(outputs), (output) =>
    (searches as Partial<SampledOutcome<Tree>>[])
      .filter((_, run) => run % outputs === output)
      .flatMap(treesOf),
  );
}

export const evolvedColumns: Method<ConstructSettings, ConstructAnswer> = {
  stages: stagesOf,
  start(context) {
    const rounds = lazily(() => new Rounds(new WorkingTable(context)));
    const last = stagesOf(context.settings).length - 1;
    const counted = (compute: () => unknown): Unit => ({
      compute() {
        const before = rounds().evaluations;
        const value = compute();
        return { evaluations: rounds().evaluations - before, value };
      },
    });
    return {
      unit(stage, index, earlier) {
        if (stage === 0) return counted(() => rounds().begin());
        // The survey and the choices are the even stages, and each leaves the progress so far.
        const progress = computedBy<Progress>(earlier[stage - 2 + (stage % 2)][0]);
        if (stage === last)
          return counted(() => answerOf(rounds(), progress, validateColumns(rounds(), progress)));
        const outputs = progress.candidates.length;
        if (stage % 2 === 0)
          return counted(() =>
            rounds().advance(progress, winnersByOutput(earlier[stage - 1], outputs), (last - 1 - stage) / 2),
          );
        const hasSeed =
          allows(context.settings, "arithmetic") &&
          Math.floor(index / outputs) < progress.candidates[index % outputs].length;
        return hasSeed ? evolution(rounds(), progress, [stage, index]) : SKIPPED;
      },
      conclude: (outcomes) => ({ answer: computedBy(outcomes[last][0]) }),
    };
  },
};
