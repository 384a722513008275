// A round takes the best candidates one by one, each against what the earlier ones left. It then fits the model again,
// and drops them if its out-of-fold loss clearly rose.

import { lazily } from "../../../core/lazily.ts";
import { argsortDown, range } from "../../../core/numeric/arrays.ts";
import type { Tree } from "../../../core/programs/tree.ts";
import { inputsUsed, isCall, isInput, renumbered, sizeOf } from "../../../core/programs/tree.ts";
import { cellLeaves } from "./cell-sources.ts";
import { rawValuesOf, valuesOf } from "./column-values.ts";
import { highCardinalityLeaves } from "./group-proposals.ts";
import type { LeafEvaluator, Screen } from "./screens.ts";
import { evaluatorFor, leafReader, screenOn } from "./screens.ts";
import { allows, mayReplace, suitsTrees } from "./settings.ts";
import { columnsRead } from "./sources.ts";
import { statisticLeaves } from "./statistic-proposals.ts";
import type { Operand } from "./tree-proposals.ts";
import { call, curves, isFlag, operandOf, pairings } from "./tree-proposals.ts";
import type { Leaf, Residuals, WorkingTable } from "./working-table.ts";

/** Every pair of so many leaves is tried in the one-step formulas. */
const MOST_OPERANDS = { trees: 24, linear: 40 };
/** Of a round's candidates, only so many are scored again after each pick. */
const SHORTLIST = 60;
const MOST_RUNNERS_UP = 20;
/** Trees are fitted on so many formulas at once, and a round takes the few that matter most to that fit. */
const MOST_FITTED_TOGETHER = 48;
const MOST_BY_IMPORTANCE = 4;
/** In standard errors: how far the loss must rise when such a formula is shuffled. */
const LEAST_EVIDENCE = 1.5;
/** The most of the table's own numbers and levels that a linear screen allows for. */
const MOST_BASIS_NUMBERS = 60;
/**
 * The merit needed for the shortlist, which for trees is also enough for a single leaf; for a formula for trees; and
 * for any term of a linear model. Trees lose little to a useless column, and find uses that the screen cannot see.
 */
const LEAST_MERIT = { listed: -6, formula: 0, term: 8 };
/** Two fits' losses can differ by this share by luck. */
const LOSS_NOISE = 0.03;

/** What one round leaves for the next. It is plain data. */
export interface Progress {
  /** The statistics. Trees number the table's own leaves first, and then these. */
  statistics: Leaf[];
  /** The columns so far, in the batches that were accepted together. */
  batches: Tree[][];
  /** The categories that the first batch replaced. */
  replaced: string[];
  residuals: Residuals[];
  loss: number;
  untouchedLoss: number;
  /** For each of `guidesOf`, the best one-step formulas. */
  candidates: Tree[][];
  /** The leaves that evolution may bring in. */
  operands: number[];
  /** Statistics that nearly were chosen. They compete with the formulas of later rounds. */
  runnersUp: Tree[];
}

/** Whether a model has this leaf already, as one of the table's numbers or levels. */
const isInTable = ({ source }: Leaf): boolean => source.kind === "number" || source.kind === "level";

export class Rounds {
  readonly table: WorkingTable;
  private readonly cells = lazily(() => cellLeaves(this.table));
  private readonly forTrees: boolean;
  evaluations = 0;

  constructor(table: WorkingTable) {
    this.table = table;
    this.forTrees = suitsTrees(table.context.settings);
  }

  leavesOf({ statistics }: Pick<Progress, "statistics">): Leaf[] {
    return [...this.cells(), ...statistics];
  }

  /** The terms that a linear model has already: the table's numbers and levels, and the columns so far. */
  termsOf({ batches }: Pick<Progress, "batches">): Tree[] | undefined {
    if (this.forTrees) return undefined;
    const own = this.cells().flatMap((leaf, input) => (isInTable(leaf) ? { input } : []));
    return [...own.slice(0, MOST_BASIS_NUMBERS), ...batches.flat()];
  }

  basisSize(): number {
    return this.forTrees ? 0 : MOST_BASIS_NUMBERS + this.table.context.settings.maxNew;
  }

  /** Chooses among the columns that need only their own row, then among the statistics, and proposes formulas. */
  begin(): Progress {
    const untouched = this.table.residualsWith([]);
    const empty = {
      statistics: [],
      batches: [],
      replaced: [],
      candidates: [],
      runnersUp: [],
      operands: [],
      ...untouched,
      untouchedLoss: untouched.loss,
    };
    const cells = this.cells();
    const alone = (from: number, leaves: Leaf[]): Tree[] =>
      leaves.flatMap((leaf, at) => (isInTable(leaf) ? [] : { input: from + at }));
    const withCells = this.pick(this.replaceHighCardinality(empty), alone(0, cells), Infinity);
    const ranked = this.rankedLeaves(withCells).flatMap((input) => cells[input] ?? []);
    const fresh = statisticLeaves(this.table, ranked, withCells.residuals);
    const known = new Set(withCells.statistics.map(({ source }) => JSON.stringify(source)));
    const statistics = [
      ...withCells.statistics,
      ...fresh.filter(({ source }) => !known.has(JSON.stringify(source))),
    ];
    const proposed = [...alone(cells.length, statistics), ...this.deviations(statistics)];
    const learnt = this.pick({ ...withCells, statistics }, proposed, this.quota(withCells, 2));
    return this.propose(this.withRunnersUp(learnt, proposed));
  }

  /** One round's choice. `evolved` has the searches' winners for each of `guidesOf`. */
  advance(progress: Progress, evolved: Tree[][], roundsLeft: number): Progress {
    const outputs = progress.residuals.length;
    const ofGuide = (guide: number): Tree[] => [
      ...(evolved[guide] ?? []),
      ...(progress.candidates[guide] ?? []),
    ];
    const candidates = progress.residuals.map((_, output) => [
      ...ofGuide(output),
      ...ofGuide(outputs),
      ...progress.runnersUp,
    ]);
    const quota = this.quota(progress, roundsLeft + 1);
    const important = this.forTrees
      ? this.byImportance(progress, ofGuide(outputs)).slice(0, Math.min(quota, MOST_BY_IMPORTANCE))
      : [];
    const known = { ...progress, batches: [...progress.batches, important] };
    const batch = [...important, ...this.choose(known, candidates, quota - important.length)];
    // The last batch goes straight to the validation rows.
    if (roundsLeft === 0) return { ...progress, batches: [...progress.batches, batch] };
    const tried = this.tryBatch(progress, batch);
    // If this round's formulas did not help, later rounds get none to evolve from.
    return tried.loss < progress.loss
      ? this.propose(tried)
      : { ...tried, candidates: tried.candidates.map(() => []) };
  }

  /**
   * Trees may use a formula only beside other columns, where no screen would show it. So one fit is given all these
   * candidates at once, and they are ranked by permutation importance.
   */
  private byImportance(progress: Progress, candidates: Tree[]): Tree[] {
    const chosen = progress.batches.flat();
    const known = new Set(chosen.map((tree) => JSON.stringify(tree)));
    const pool = [...new Map(candidates.map((tree) => [JSON.stringify(tree), tree]))]
      .flatMap(([key, tree]) => (inputsUsed([tree]).length > 1 && !known.has(key) ? [tree] : []))
      .slice(0, MOST_FITTED_TOGETHER);
    if (pool.length === 0) return [];
    const rises = this.table
      .risesWith(rawValuesOf([...chosen, ...pool], this.leavesOf(progress)), progress.replaced)
      .slice(chosen.length);
    return argsortDown(rises.map(({ total }) => total)).flatMap((at) =>
      rises[at].evidence > LEAST_EVIDENCE ? [pool[at]] : [],
    );
  }

  /** Trees overfit a category of many levels, so its mean target replaces it if that lowers the loss. */
  private replaceHighCardinality(progress: Progress): Progress {
    const { settings } = this.table.context;
    const statistics =
      this.forTrees && allows(settings, "targets")
        ? highCardinalityLeaves(this.table, Math.floor(settings.maxNew / 2))
        : [];
    if (statistics.length === 0) return progress;
    const batch = statistics.map((_, at) => ({ input: this.cells().length + at }));
    const replaced = [...new Set(statistics.flatMap(({ source }) => columnsRead(source)))].filter((name) =>
      mayReplace(settings, name),
    );
    const fitted = this.residualsWith(batch, { statistics, replaced });
    return fitted.loss < progress.loss
      ? { ...progress, ...fitted, statistics, batches: [batch], replaced }
      : progress;
  }

  private residualsWith(trees: Tree[], progress: Pick<Progress, "statistics" | "replaced">) {
    const { table } = this;
    return table.residualsWith(valuesOf(table.context, trees, this.leavesOf(progress)), progress.replaced);
  }

  /** An equal part of the room that is left under `maxNew`. */
  private quota({ batches }: Progress, parts: number): number {
    return Math.ceil((this.table.context.settings.maxNew - batches.flat().length) / parts);
  }

  /** A number's distance from its group's mean, and its product with a target per unit of it. */
  private deviations(statistics: Leaf[]): Tree[] {
    const cells = this.cells();
    return statistics.flatMap(({ source }, at) => {
      const column =
        source.kind === "mean" ? source.column : source.kind === "neighbours" ? source.per : undefined;
      const input = cells.findIndex(({ source: own }) => own.kind === "number" && own.column === column);
      return input < 0
        ? []
        : call(source.kind === "mean" ? "subtract" : "multiply", { input }, { input: cells.length + at });
    });
  }

  /** Forgets the other statistics, whose values would swell every checkpoint. */
  private withRunnersUp(progress: Progress, proposed: Tree[]): Progress {
    const chosen = progress.batches.flat();
    const { screenFor } = this.screens(progress);
    const others = proposed.filter((tree) => !chosen.includes(tree));
    const runnersUp = progress.residuals.flatMap((residuals, _, all) =>
      this.shortlist(screenFor(residuals), others).slice(0, MOST_RUNNERS_UP / all.length),
    );
    const count = this.cells().length;
    const used = inputsUsed([...chosen, ...runnersUp]).filter((input) => input >= count);
    const order = [...range(count), ...used];
    const renumber = (trees: Tree[]): Tree[] => trees.map((tree) => renumbered(tree, order));
    return {
      ...progress,
      batches: progress.batches.map(renumber),
      runnersUp: renumber(runnersUp),
      statistics: used.map((input) => progress.statistics[input - count]),
    };
  }

  private screens(progress: Progress): {
    evaluator: LeafEvaluator;
    screenFor(residuals: Residuals, more?: Tree[]): Screen;
  } {
    const rows = this.table.dataset.labelled;
    const evaluator = evaluatorFor(this.leavesOf(progress), rows, this.basisSize());
    evaluator.load(rows.length, leafReader(rows));
    const terms = this.termsOf(progress);
    return {
      evaluator,
      screenFor: (residuals, more = []) => screenOn(evaluator, residuals, rows, terms && [...terms, ...more]),
    };
  }

  /**
   * What evolution is steered by: each output's residuals, and for trees the target itself. A sum whose threshold
   * decides the target shows in the residuals only once it is complete, but in the target with every term.
   */
  guidesOf({ residuals }: Pick<Progress, "residuals">): Residuals[] {
    return this.forTrees ? [...residuals, this.table.residualsOfMean()] : residuals;
  }

  /** The leaves, by how much each says of the target alone. */
  private rankedLeaves(progress: Progress): number[] {
    const screen = screenOn(
      this.screens(progress).evaluator,
      this.table.residualsOfMean(),
      this.table.dataset.labelled,
    );
    return argsortDown(this.leavesOf(progress).map((_, input) => screen.meritOf({ input })));
  }

  private shortlist(screen: Screen, trees: Tree[]): Tree[] {
    this.evaluations += trees.length;
    const merits = trees.map((tree) => screen.meritOf(tree));
    return argsortDown(merits)
      .slice(0, SHORTLIST)
      .flatMap((at) => (merits[at] > LEAST_MERIT.listed ? [trees[at]] : []));
  }

  /** Takes the best candidates one by one. Each output has its own list, and an equal share of the quota. */
  private choose(progress: Progress, candidates: Tree[][], quota: number): Tree[] {
    const room = Math.min(quota, this.table.context.settings.maxNew - progress.batches.flat().length);
    const { screenFor } = this.screens(progress);
    const known = new Set(progress.batches.flat().map((tree) => JSON.stringify(tree)));
    const isOwn = (tree: Tree): boolean =>
      isInput(tree) && this.leavesOf(progress)[tree.input].source.kind === "number";
    const batch: Tree[] = [];
    for (const [output, residuals] of progress.residuals.entries()) {
      const screen = screenFor(residuals, batch);
      if (this.forTrees) for (const tree of batch) screen.absorb(tree);
      let trees = candidates[output].filter(
        (tree) => inputsUsed([tree]).length > 0 && !isOwn(tree) && !known.has(JSON.stringify(tree)),
      );
      while (batch.length < (room * (output + 1)) / progress.residuals.length) {
        const [tree, ...rest] = this.shortlist(screen, trees);
        if (
          tree === undefined ||
          screen.meritOf(tree) < LEAST_MERIT[!this.forTrees ? "term" : isInput(tree) ? "listed" : "formula"]
        )
          break;
        screen.absorb(tree);
        batch.push(tree);
        known.add(JSON.stringify(tree));
        trees = rest.filter((other) => !known.has(JSON.stringify(other)));
      }
    }
    return batch;
  }

  private pick(progress: Progress, candidates: Tree[], quota: number): Progress {
    return this.tryBatch(
      progress,
      this.choose(
        progress,
        progress.residuals.map(() => candidates),
        quota,
      ),
    );
  }

  private tryBatch(progress: Progress, batch: Tree[]): Progress {
    if (batch.length === 0) return progress;
    const batches = [...progress.batches, batch];
    const fitted = this.residualsWith(batches.flat(), progress);
    return fitted.loss < progress.loss * (1 + LOSS_NOISE) ? { ...progress, ...fitted, batches } : progress;
  }

  /** Shortlists the one-step formulas that the next round's searches start from. */
  private propose(progress: Progress): Progress {
    const { settings } = this.table.context;
    const { evaluator, screenFor } = this.screens(progress);
    const leaves = this.leavesOf(progress);
    const ranked = this.rankedLeaves(progress).map((input) => operandOf({ input }, evaluator));
    const isOperand = (operand: Operand): boolean => {
      const { kind } = leaves[inputsUsed([operand.tree])[0]].source;
      return (
        !this.forTrees || (!isFlag(operand) && (kind === "number" || kind === "gap" || kind === "measure"))
      );
    };
    const own = ranked.filter(isOperand).slice(0, MOST_OPERANDS[this.forTrees ? "trees" : "linear"]);
    const made = progress.batches
      .flat()
      .filter(
        (tree) =>
          isCall(tree) &&
          (!this.forTrees || inputsUsed([tree]).every((input) => input < this.cells().length)),
      )
      .map((tree) => operandOf(tree, evaluator));
    const joins = (a: Operand, b: Operand): Tree[] =>
      allows(settings, "arithmetic") ? pairings(a, b, this.forTrees) : [];
    const curved =
      this.forTrees || !allows(settings, "curves")
        ? []
        : [...ranked, ...made].filter((operand) => !isFlag(operand)).flatMap(curves);
    const trees = [
      ...curved,
      ...own.flatMap((second, at) => own.slice(0, at).flatMap((first) => joins(first, second))),
      ...made.flatMap((first, at) =>
        [...own, ...made.slice(0, at)].flatMap((second) => joins(first, second)),
      ),
    ].filter((tree) => sizeOf(tree) <= settings.maxNodes);
    const candidates = this.guidesOf(progress).map((residuals) =>
      this.shortlist(screenFor(residuals), trees),
    );
    return { ...progress, candidates, operands: inputsUsed(own.map(({ tree }) => tree)) };
  }
}
