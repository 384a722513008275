import { lazily } from "../../../core/lazily.ts";
import { type MethodContext, type SearchUnit, streamOf } from "../../../core/methods/method.ts";
import { planOf, searchUnit } from "../../../core/methods/units.ts";
import { randomIndex } from "../../../core/numeric/random.ts";
import { sampledUnit } from "../../../core/samplers/sampled-search.ts";
import { parseStack } from "../../../core/samplers/stacks.ts";
import type { Objective } from "../../../core/search/evaluation.ts";
import type { Settings } from "../../../core/settings.ts";
import type { Target } from "../../../core/table/dataset.ts";
import { poolOf } from "../../../core/table/pool.ts";
import { Evaluator } from "./evaluator.ts";
import type { Formula } from "./formula.ts";
import { type Input, inputsOf, numberValue, readerOf } from "./inputs.ts";
import { memoised } from "./memoise.ts";
import { type Grammar, type Mutation, treeSpace } from "./space.ts";
import { inputsUsed, sizeOf, type Tree } from "./tree.ts";

export interface GpSettings extends Settings {
  sampling: string;
  blockPeriod?: number;
  depth: number;
  maxNodes: number;
  terms: number;
}

/** Rows that trees are scored on, already loaded into the evaluator. */
export interface EvaluationSet {
  evaluator: Evaluator;
  rows: Int32Array;
  /** Where DSS wants to know, an objective adds 1 here for each row that its tree misses. */
  misses?: Int32Array;
}

export interface TreeSearch {
  /** Names the search's random streams. */
  path: number[];
  mutations: Mutation[];
  finalists: number;
  objectiveOn(set: EvaluationSet): Objective<Tree>;
}

/** On fewer rows than this, scoring a tree costs no more than looking it up. */
const LEAST_ROWS_TO_REMEMBER = 2000;

/** The formulas that a target needs, with nothing in them yet. */
export function emptyFormulas({ classes, positive }: Target): Formula[] {
  const labels = classes.length > 2 ? [...classes.keys()] : [classes.length === 2 ? positive : undefined];
  return labels.map((label) => ({ label, intercept: 0, terms: [], threshold: 0 }));
}

/** What both methods need of one table: its inputs, its rows on an evaluator, and searches for trees. */
export class GpContext {
  readonly context: MethodContext<GpSettings>;
  readonly inputs: () => Input[];
  protected readonly pool = lazily(() => poolOf(this.context.dataset));

  constructor(context: MethodContext<GpSettings>) {
    this.context = context;
    this.inputs = lazily(() => inputsOf(context.dataset));
  }

  /** Naming the only trees that will be run, with their parts, saves memory. */
  evaluationSet(rows: Int32Array, trees?: Tree[]): EvaluationSet {
    return this.load(this.evaluatorFor(rows, trees), rows);
  }

  searchUnit({ path, mutations, finalists, objectiveOn }: TreeSearch): SearchUnit {
    const { context } = this;
    const { settings } = context;
    const plan = { ...planOf(settings, treeSpace(this.grammar(), mutations)), sizeOf };
    const levels = parseStack(settings.sampling, settings.blockPeriod);
    const prepare = (set: EvaluationSet): Objective<Tree> =>
      set.misses || set.rows.length < LEAST_ROWS_TO_REMEMBER ? objectiveOn(set) : memoised(objectiveOn(set));
    if (levels.length === 0) {
      return searchUnit(
        plan,
        () => streamOf(context, "search", ...path),
        () => prepare(this.evaluationSet(context.dataset.labelled)),
      );
    }
    let evaluator: Evaluator | undefined;
    return sampledUnit(plan, {
      levels,
      finalists,
      pool: this.pool,
      stream: (purpose) => streamOf(context, purpose, ...path),
      prepare: (rows, misses) => {
        if (!evaluator || evaluator.mostRows < rows.length) evaluator = this.evaluatorFor(rows);
        return prepare({ ...this.load(evaluator, rows), misses });
      },
    });
  }

  private evaluatorFor(rows: Int32Array, trees?: Tree[]): Evaluator {
    const inputs = trees && inputsUsed(trees).length;
    return new Evaluator(this.inputs(), {
      rows: rows.length,
      inputs,
      basis: this.context.settings.terms - 1,
    });
  }

  private load(evaluator: Evaluator, rows: Int32Array): EvaluationSet {
    evaluator.load(rows.length, readerOf({ columns: this.context.dataset.features, rows }));
    return { evaluator, rows };
  }

  private grammar(): Grammar {
    const { dataset, settings } = this.context;
    const inputs = this.inputs();
    const columns = new Map(dataset.features.map((column) => [column.name, column]));
    return {
      inputs: inputs.length,
      depth: settings.depth,
      maxNodes: settings.maxNodes,
      drawValue(position, random) {
        const input = inputs[position];
        const column = columns.get(input.column);
        if (!("fill" in input) || column?.type !== "number") return 0.5;
        return numberValue(
          input,
          column.values[dataset.labelled[randomIndex(random, dataset.labelled.length)]],
        );
      },
    };
  }
}
