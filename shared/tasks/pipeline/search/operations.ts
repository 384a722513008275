// The steps N, D, F and R. Each is fitted on a fold's training rows alone.

import type { Fold } from "../../../core/learners/learner.ts";
import { argsort, gather, range, roundUp } from "../../../core/numeric/arrays.ts";
import { binEdges } from "../../../core/operators/discretise.ts";
import { anovaF } from "../../../core/operators/filters.ts";
import {
  minMaxScaling,
  powerScaling,
  robustScaling,
  type Scaling,
  standardScaling,
} from "../../../core/operators/normalise.ts";
import type { Distribution } from "../../../core/operators/order-statistics.ts";
import { columnDistribution } from "../../../core/operators/order-statistics.ts";
import { type Output, transform, yeoJohnson } from "../../../core/operators/outputs.ts";
import { principalComponents } from "../../../core/operators/pca.ts";
import { perMatrix } from "../../../core/operators/per-matrix.ts";
import { condensedNeighbours, nearMiss, smoteToBalance } from "../../../core/operators/rebalance.ts";
import type { Synthetic } from "../../../core/operators/smote.ts";
import { columnOf, createMatrix } from "../../../core/table/matrix.ts";
import { type NumericColumns, numericAfter, type Operation } from "./pipeline.ts";

/** A fold part of the way through a pipeline. It is never changed once made. */
export interface Rows extends Fold {
  weights?: Float64Array;
  /** Each training row's row in the dataset. */
  parents: Int32Array;
  /** The last rows are synthetic, one for each of these rows of the dataset. */
  neighbours?: Int32Array;
  numeric: NumericColumns;
  /** How many numeric columns the table had. */
  givenNumbers: number;
}

/** New columns for all rows, or new training rows. */
export type Fitted = { outputs: Output[] } | { kept: Int32Array } | { synthetic: Synthetic };

/** Components are found in fours, so that nearby sizes share the work. */
const COMPONENTS_AT_ONCE = 4;

export const LEAST_VALUES_KEPT = 0.9;

const components = perMatrix<Output[]>();
const scores = perMatrix<number[]>();

function onNumbers({ train, numeric, givenNumbers }: Rows, fit: (from: number) => Output | Output[]): Fitted {
  const count = { given: givenNumbers, all: train.columns, none: 0 }[numeric];
  const outputs: Output[] = [];
  for (let from = 0; from < train.columns; from++)
    outputs.push(...[from < count ? fit(from) : copied(from)].flat());
  return { outputs };
}

function copied(from: number): Output {
  return { kind: "copy", from };
}

function scaled(from: number, { centre, spread }: Scaling, wanted = { centre: true, scale: true }): Output {
  return { kind: "scale", from, centre: wanted.centre ? centre : 0, spread: wanted.scale ? spread : 1 };
}

/** A power can crush values that are far from 0, such as years. Those are standardised instead. */
function powered(from: number, column: Distribution): Output {
  const scaling = powerScaling(column);
  const kept = new Set(column.values.map((value) => yeoJohnson(value, scaling.lambda))).size;
  const flattens =
    kept < LEAST_VALUES_KEPT * column.values.length || (scaling.spread === 1 && column.values.length > 1);
  return flattens ? scaled(from, standardScaling(column)) : { kind: "power", from, ...scaling };
}

/** A column that lies wholly on one side is left as it is. */
function thresholded(from: number, { values }: Distribution, threshold: number): Output {
  const flattens = values.length > 1 && values[0] > threshold === values[values.length - 1] > threshold;
  return flattens ? copied(from) : { kind: "above", from, threshold };
}

function binned(from: number, edges: number[], encode: string): Output | Output[] {
  if (encode === "ordinal") return { kind: "bin", from, edges };
  return [undefined, ...edges].map((low, bin) => ({ kind: "within", from, low, high: edges[bin] }));
}

function leadingComponents({ train }: Rows, count: number): Output[] {
  const most = Math.min(train.rows, train.columns);

  const found = Math.min(most, roundUp(count, COMPONENTS_AT_ONCE));
  return components(train, found, () => principalComponents(train, found)).slice(0, count);
}

/** As in scikit-learn, the later column wins a tie, and the winners keep their order. */
function bestColumns({ train, targets, classCount }: Rows, count: number): Output[] {
  const merits = scores(train, 0, () => {
    const score = anovaF(targets, classCount);
    return Array.from(range(train.columns), (column) => score(columnOf(train, column)));
  });
  return argsort(merits)
    .slice(-count)
    .sort((a, b) => a - b)
    .map(copied);
}

export function fitOperation(operation: Operation, rows: Rows): Fitted {
  const column = (from: number) => columnDistribution(rows.train, from);
  switch (operation.operator) {
    case "standard":
      return onNumbers(rows, (from) => scaled(from, standardScaling(column(from)), operation));
    case "power":
      return onNumbers(rows, (from) => powered(from, column(from)));
    case "min-max":
      return onNumbers(rows, (from) => scaled(from, minMaxScaling(column(from))));
    case "robust":
      return onNumbers(rows, (from) => scaled(from, robustScaling(column(from), operation.tail), operation));
    case "bins":
      return onNumbers(rows, (from) => {
        const edges = binEdges(column(from), operation.bins, operation.strategy);
        return edges.length === 0 && column(from).values.length > 1
          ? copied(from)
          : binned(from, edges, operation.encode);
      });
    case "threshold":
      return onNumbers(rows, (from) => thresholded(from, column(from), operation.threshold));
    case "pca":
      return { outputs: leadingComponents(rows, operation.components) };
    case "best":
      return { outputs: bestColumns(rows, operation.columns) };
    case "pca+best":
      return {
        outputs: [...leadingComponents(rows, operation.components), ...bestColumns(rows, operation.columns)],
      };
    case "near-miss":
      return { kept: nearMiss(rows, operation.neighbours) };
    case "condensed":
      return { kept: condensedNeighbours(rows, operation.seed) };
    case "smote":
      return { synthetic: smoteToBalance(rows, operation.neighbours, operation.seed) };
  }
}

/** The training rows become copies of `sources`, and then the last of them move towards their neighbours. */
function resampled(rows: Rows, sources: Int32Array, synthetic?: Synthetic): Rows {
  const train = createMatrix(sources.length, rows.train.columns);
  const { neighbours, gaps } = synthetic ?? { neighbours: sources, gaps: new Float64Array(0) };
  for (let column = 0; column < train.columns; column++) {
    const [from, to] = [columnOf(rows.train, column), columnOf(train, column)];
    for (let row = 0; row < sources.length; row++) to[row] = from[sources[row]];
    for (let made = 0, row = sources.length - gaps.length; made < gaps.length; made++, row++)
      to[row] += gaps[made] * (from[neighbours[made]] - to[row]);
  }
  return {
    ...rows,
    train,
    targets: gather(rows.targets, sources),
    weights: rows.weights && gather(rows.weights, sources),
    parents: sources.map((row) => rows.parents[row]),
    neighbours: synthetic?.neighbours.map((row) => rows.parents[row]),
    groups: gather(rows.groups ?? rows.parents, sources),
    times: rows.times && gather(rows.times, sources),
  };
}

/** Rebalancing never touches the validation rows. A new row has its parent's weight. */
export function applyFitted(operation: Operation, fitted: Fitted, rows: Rows): Rows {
  if ("kept" in fitted) return resampled(rows, fitted.kept);
  if ("synthetic" in fitted) {
    const sources = range(rows.train.rows + fitted.synthetic.parents.length);
    sources.set(fitted.synthetic.parents, rows.train.rows);
    return resampled(rows, sources, fitted.synthetic);
  }
  return {
    ...rows,
    train: transform(fitted.outputs, rows.train),
    validation: transform(fitted.outputs, rows.validation),
    levelCounts: undefined,
    numeric: numericAfter(rows.numeric, operation),
  };
}
