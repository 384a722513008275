// A round takes the best candidates one by one, each against what the earlier ones left. It then fits the model again,
// and drops them if its out-of-fold loss clearly rose.

import { lazily } from "../../../core/lazily.ts";
import { argsortDown, gather, range, thinned } from "../../../core/numeric/arrays.ts";
import { log } from "../../../core/numeric/portable-math.ts";
import { sortedDoubles } from "../../../core/numeric/radix-sort.ts";
import type { Tree } from "../../../core/programs/tree.ts";
import { inputsUsed, isCall, isInput, renumbered, rounded, sizeOf } from "../../../core/programs/tree.ts";
import { cellLeaves } from "./cell-sources.ts";
import type { Finish } from "./columns.ts";
import { finish, treeComputer } from "./columns.ts";
import { crowdedMeans } from "./group-proposals.ts";
import type { LeafEvaluator, Screen } from "./screens.ts";
import { evaluatorFor, leafReader, screenOn } from "./screens.ts";
import { allows, suitsTrees } from "./settings.ts";
import { columnsRead } from "./sources.ts";
import { statisticLeaves } from "./statistic-proposals.ts";
import type { Operand } from "./tree-proposals.ts";
import { call, curves, isFlag, operandOf, pairings } from "./tree-proposals.ts";
import type { Leaf, Residuals, WorkingTable } from "./working-table.ts";

const MOST_OPERANDS = { trees: 24, linear: 40 };
/** Of a round's candidates, only so many are scored again after each pick. */
const SHORTLIST = 60;
const MOST_RUNNERS_UP = 20;
const MOST_AUDITIONED = 48;
const MOST_FAVOURITES = 4;

const LEAST_EVIDENCE = 1.5;
const SAMPLED_ROWS = 2500;
const MOST_BASIS_NUMBERS = 60;
/** Trees lose little to a useless column, and find uses for one that the screen cannot see. */
const LEAST_MERIT = { listed: -6, formula: 0, term: 8 };
/** Two fits' losses can differ by this share by luck. */
const LOSS_NOISE = 0.03;

/** What one round leaves for the next. It is plain data. */
export interface Progress {
  /** The statistics. Trees number the table's own leaves first, and then these. */
  statistics: Leaf[];
  /** The columns so far, in the batches that were accepted together. */
  batches: Tree[][];

  /** The categories that gave way to the first batch. */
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

export class Rounds {
  readonly table: WorkingTable;
  readonly cells = lazily(() => cellLeaves(this.table));
  private readonly forTrees: boolean;
  evaluations = 0;

  constructor(table: WorkingTable) {
    this.table = table;
    this.forTrees = suitsTrees(table.context.settings);
  }

  leavesOf({ statistics }: Pick<Progress, "statistics">): Leaf[] {
    return [...this.cells(), ...statistics];
  }

  /** What a linear model has in its hands: the table's numbers and levels, and the columns so far. */
  termsOf({ batches }: Pick<Progress, "batches">): Tree[] | undefined {
    if (this.forTrees) return undefined;
    const own = this.cells().flatMap(({ source }, input) =>
      source.kind === "number" || source.kind === "level" ? { input } : [],
    );
    return [...own.slice(0, MOST_BASIS_NUMBERS), ...batches.flat()];
  }

  basisSize(): number {
    return this.forTrees ? 0 : MOST_BASIS_NUMBERS + this.table.context.settings.maxNew;
  }

  valuesOf(trees: Tree[], progress: Pick<Progress, "statistics">): Float64Array[] {
    return this.rawValuesOf(trees, progress).map((values, at) =>
      finish(values, this.finishOf(trees[at], values)),
    );
  }

  finishesOf(trees: Tree[], progress: Progress): Finish[] {
    return this.rawValuesOf(trees, progress).map((values, at) => this.finishOf(trees[at], values));
  }

  private rawValuesOf(trees: Tree[], progress: Pick<Progress, "statistics">): Float64Array[] {
    const leaves = this.leavesOf(progress).map(({ values }) => values);
    const compute = treeComputer(leaves.length);
    return trees.map((tree) => compute(tree, leaves));
  }

  /** Seven digits of a column's spread are all that 32-bit floats give. */
  private finishOf(tree: Tree, values: Float64Array): Finish {
    const sorted = sortedDoubles(
      gather(values, thinned(this.table.dataset.labelled, SAMPLED_ROWS)).filter(
        (value) => !Number.isNaN(value),
      ),
    );
    const at = (share: number): number => sorted[Math.floor(share * (sorted.length - 1))] ?? 0;
    const spread = at(0.75) - at(0.25) || at(1) - at(0) || 1;
    const decimals = Math.min(300, 6 - Math.floor(log(spread) / Math.LN10));
    const canRunAway = !this.forTrees && isCall(tree) && tree.operator !== "above";
    return canRunAway && at(0.001) < at(0.999)
      ? { decimals, range: [rounded(at(0.001)), rounded(at(0.999))] }
      : { decimals };
  }

  /** The table's own sources, then its statistics. */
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
      leaves.flatMap(({ source }, at) =>
        source.kind === "number" || source.kind === "level" ? [] : { input: from + at },
      );
    const dated = this.pick(this.withoutCrowded(empty), alone(0, cells), Infinity);
    const ranked = this.rankedLeaves(dated).flatMap((input) => cells[input] ?? []);
    const fresh = statisticLeaves(this.table, ranked, dated.residuals);
    const known = new Set(dated.statistics.map(({ source }) => JSON.stringify(source)));
    const statistics = [
      ...dated.statistics,
      ...fresh.filter(({ source }) => !known.has(JSON.stringify(source))),
    ];
    const proposed = [...alone(cells.length, statistics), ...this.deviations(statistics)];
    const learnt = this.pick({ ...dated, statistics }, proposed, this.quota(dated, 2));
    return this.propose(this.withRunnersUp(learnt, proposed));
  }

  /** `evolved` has each output's winners. */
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
    const favourites = this.forTrees
      ? this.favourites(progress, ofGuide(outputs)).slice(0, Math.min(quota, MOST_FAVOURITES))
      : [];
    const known = { ...progress, batches: [...progress.batches, favourites] };
    const batch = [...favourites, ...this.choose(known, candidates, quota - favourites.length)];
    // The last batch goes straight to the judging rows.
    if (roundsLeft === 0) return { ...progress, batches: [...progress.batches, batch] };
    const tried = this.tryBatch(progress, batch);
    // Where a round's formulas did not pay, the next one's will not.
    return tried.loss < progress.loss
      ? this.propose(tried)
      : { ...tried, candidates: tried.candidates.map(() => []) };
  }

  /**
   * Trees may use a formula only beside other columns, where no screen would show it. So one fit is given all these
   * candidates at once, and those that it leans on in other rows come first.
   */
  private favourites(progress: Progress, candidates: Tree[]): Tree[] {
    const chosen = progress.batches.flat();
    const known = new Set(chosen.map((tree) => JSON.stringify(tree)));
    const pool = candidates.filter(
      (tree) =>
        isCall(tree) && inputsUsed([tree]).length > 1 && known.size < known.add(JSON.stringify(tree)).size,
    );
    pool.splice(MOST_AUDITIONED);
    if (pool.length === 0) return [];
    const rises = this.table
      .risesWith(this.rawValuesOf([...chosen, ...pool], progress), progress.replaced)
      .slice(chosen.length);
    return argsortDown(rises.map(({ total }) => total)).flatMap((at) =>
      rises[at].evidence > LEAST_EVIDENCE ? [pool[at]] : [],
    );
  }

  /** Trees overfit a category of many levels, so it gives way to its mean target if that does no worse. */
  private withoutCrowded(progress: Progress): Progress {
    const { settings } = this.table.context;
    const statistics =
      this.forTrees && allows(settings, "targets")
        ? crowdedMeans(this.table, Math.floor(settings.maxNew / 2))
        : [];
    if (statistics.length === 0) return progress;
    const batch = statistics.map((_, at) => ({ input: this.cells().length + at }));
    const replaced = [...new Set(statistics.flatMap(({ source }) => columnsRead(source)))];
    const fitted = this.table.residualsWith(this.valuesOf(batch, { statistics }), replaced);

    return fitted.loss < progress.loss
      ? { ...progress, ...fitted, statistics, batches: [batch], replaced }
      : progress;
  }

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
    const fitted = this.table.residualsWith(this.valuesOf(batches.flat(), progress), progress.replaced);

    return fitted.loss < progress.loss * (1 + LOSS_NOISE) ? { ...progress, ...fitted, batches } : progress;
  }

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
    const bends =
      this.forTrees || !allows(settings, "curves")
        ? []
        : [...ranked, ...made].filter((operand) => !isFlag(operand)).flatMap(curves);
    const trees = [
      ...bends,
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
