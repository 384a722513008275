import { lazily } from "../../../core/lazily.ts";
import type { MethodContext, SearchUnit } from "../../../core/methods/method.ts";
import { argmax, argmin } from "../../../core/numeric/arrays.ts";
import { randomIndex } from "../../../core/numeric/random.ts";
import { Evaluator, type InputReader } from "../../../core/programs/evaluator.ts";
import type { Range } from "../../../core/programs/ranges.ts";
import { type Grammar, type Mutation, treeSpace } from "../../../core/programs/space.ts";
import { inputsUsed, type Operator, type Tree, USUAL_OPERATORS } from "../../../core/programs/tree.ts";
import {
  type EvaluationSet,
  type SampledSettings,
  type TreeSearch,
  treeSearchUnit,
} from "../../../core/programs/tree-search.ts";
import type { Target } from "../../../core/table/dataset.ts";
import { poolOf } from "../../../core/table/pool.ts";
import type { Formula } from "./formula.ts";
import { type Input, inputsOf, numberValue, readerOf } from "./inputs.ts";

export interface GpSettings extends SampledSettings {
  depth: number;
  maxNodes: number;
  terms: number;
  primitives?: string[];
  laws?: number;
  keep?: string[];
  maxColumns?: number;
}

export const USUAL_NODES = 15;

interface FormulaSearch extends Pick<TreeSearch<Input>, "path" | "finalists" | "objectiveOn"> {
  mutations: Mutation[];
}

/** The formulas that a target needs, with nothing in them yet. */
export function emptyFormulas({ classes, positive }: Target): Formula[] {
  const labels = classes.length > 2 ? [...classes.keys()] : [classes.length === 2 ? positive : undefined];
  return labels.map((label) => ({ label, intercept: 0, terms: [], threshold: 0 }));
}

/** What the methods need of one table: its inputs, its rows on an evaluator, and searches for trees. */
export class GpContext {
  readonly context: MethodContext<GpSettings>;
  readonly inputs: () => Input[];
  /** Each input's range over the training rows. */
  readonly ranges = lazily(() =>
    this.inputs().map((input, at): Range => {
      const values =
        "fill" in input ? this.valuesOf(at, this.context.dataset.labelled) : Float64Array.of(0, 1);
      return [values[argmin(values)], values[argmax(values)]];
    }),
  );
  protected readonly pool = lazily(() => poolOf(this.context.dataset));

  constructor(context: MethodContext<GpSettings>) {
    this.context = context;
    this.inputs = lazily(() => inputsOf(context.dataset));
  }

  get operators(): Operator[] {
    return (this.context.settings.primitives as Operator[] | undefined) ?? USUAL_OPERATORS;
  }

  /** An input's values, rounded to 32 bits as trees see them. */
  valuesOf(input: number, rows: Int32Array): Float64Array {
    const values = new Float32Array(rows.length);
    this.readerFor(rows)(this.inputs()[input], values);
    return new Float64Array(values);
  }

  /** If `trees` is given, only those trees and their subtrees may be run, which saves memory. */
  evaluationSet(rows: Int32Array, trees?: Tree[]): EvaluationSet {
    const evaluator = this.evaluatorFor(rows, trees);
    evaluator.load(rows.length, this.readerFor(rows));
    return { evaluator, rows };
  }

  searchUnit({ mutations, ...search }: FormulaSearch): SearchUnit {
    return treeSearchUnit(this.context, {
      ...search,
      space: treeSpace(this.grammar(), mutations),
      pool: this.pool,
      evaluatorFor: (rows) => this.evaluatorFor(rows),
      readerFor: (rows) => this.readerFor(rows),
    });
  }

  private evaluatorFor(rows: Int32Array, trees?: Tree[]): Evaluator<Input> {
    const inputs = trees && inputsUsed(trees).length;
    return new Evaluator(this.inputs(), {
      rows: rows.length,
      inputs,
      basis: this.context.settings.terms - 1,
    });
  }

  private readerFor(rows: Int32Array): InputReader<Input> {
    return readerOf({ columns: this.context.dataset.features, rows });
  }

  private grammar(): Grammar {
    const { dataset, settings } = this.context;
    const inputs = this.inputs();
    const columns = new Map(dataset.features.map((column) => [column.name, column]));
    return {
      inputs: inputs.length,
      operators: this.operators,
      depth: settings.depth,
      maxNodes: settings.maxNodes,
      drawValue(position, random) {
        const input = inputs[position];
        const column = columns.get(input.column);
        // Any other input is 0 or 1.
        if (!("fill" in input) || column?.type !== "number") return 0.5;
        return numberValue(
          input,
          column.values[dataset.labelled[randomIndex(random, dataset.labelled.length)]],
        );
      },
    };
  }
}
