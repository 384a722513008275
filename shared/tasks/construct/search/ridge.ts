// A weighted sum of many columns, by ridge regression. Levels and words are too many for a Gram matrix, so it is
// solved by conjugate gradients, which only need products with the table.

import { dot, gather, mean, range, thinned, variance } from "../../../core/numeric/arrays.ts";
import { exp, log } from "../../../core/numeric/portable-math.ts";
import { wordsOf } from "../../../core/preparation/preparation.ts";
import { bounded, LEAST_SIZE } from "../../../core/programs/tree.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import { filledRows, inputColumns } from "../../../core/table/dataset.ts";
import type { NewRows } from "../../../core/table/new-rows.ts";
import type { Learning, Reader, ScoreSource } from "./sources.ts";
import { columnNamed, targetValues } from "./sources.ts";

/** A longer table is thinned evenly to at most this many rows. */
export const MOST_RIDGE_ROWS = 100_000;
/** The solver stops once the gradient has shrunk to this share. Cross-fitted values can be rougher than those that new rows get. */
const TOLERANCE = { crossFitting: 3e-3, table: 1e-6 };
const MOST_STEPS = 1000;

interface Scaling {
  /** Smaller values are raised to this before their logarithm is taken. */
  least?: number;
  centre: number;
  spread: number;
}

interface RidgeFit {
  intercept: number;
  /** The numbers', then the terms'. */
  weights: Float64Array;
}

interface RidgeTable extends RidgeFit {
  scalings: Scaling[];
  terms: string[];
}

/** A category or a text, whose every level stands for some terms: itself, its words or both. */
interface Factor {
  /** Each row's level, from 0. */
  codes: Int32Array;
  terms: Int32Array[];
}

/** `placeOf` numbers a term, or says that it is unknown. */
function factorsOf(
  source: ScoreSource,
  { columns, rows }: NewRows,
  placeOf: (term: string) => number | undefined,
): Factor[] {
  return [...new Set([...source.levels, ...source.words])].map((name, position) => {
    const column = columnNamed(columns, name, "category");
    const known = new Map<number, number>();
    const codes = rows.map((row) => known.getOrInsert(column.codes[row], known.size));
    const terms = Array.from(known.keys(), (code) => {
      const itself = source.levels.includes(name)
        ? [`${position}=${JSON.stringify(column.levels[code] ?? null)}`]
        : [];
      const words = source.words.includes(name)
        ? [...(wordsOf(column)[code] ?? [])].map((word) => `${position} ${word}`)
        : [];
      return Int32Array.from([...itself, ...words].flatMap((term) => placeOf(term) ?? []));
    });
    return { codes, terms };
  });
}

function rawNumbers({ numbers, logarithms }: ScoreSource, { columns, rows }: NewRows): Float64Array[] {
  return [...numbers, ...logarithms].map((name) => gather(columnNamed(columns, name, "number").values, rows));
}

function logarithmsOf(values: Float64Array, least: number | undefined): Float64Array {
  return least === undefined ? values : values.map((value) => log(Math.max(value, least)));
}

function scalingOf(values: Float64Array, logarithmic: boolean): Scaling {
  const least = logarithmic
    ? values.reduce((smallest, value) => (value > 0 && value < smallest ? value : smallest), Number.MAX_VALUE)
    : undefined;
  const known = logarithmsOf(gather(values, filledRows(values)), least);
  return { least, centre: mean(known) || 0, spread: Math.sqrt(variance(known)) || 1 };
}

/** A blank is at its column's mean. */
function scaled(numbers: Float64Array[], scalings: Scaling[]): Float64Array[] {
  return scalings.map(({ least, centre, spread }, at) =>
    logarithmsOf(numbers[at], least).map((value) => (value - centre) / spread || 0),
  );
}

/** The table as a matrix that can be multiplied. Numbers go two at a time, which halves the passes over the rows. */
class Design {
  private readonly numbers: Float64Array[];
  private readonly factors: Factor[];

  constructor(numbers: Float64Array[], factors: Factor[]) {
    this.numbers = numbers;
    this.factors = factors;
  }

  at(rows: Int32Array): Design {
    return new Design(
      this.numbers.map((values) => gather(values, rows)),
      this.factors.map(({ codes, terms }) => ({ codes: new Int32Array(gather(codes, rows)), terms })),
    );
  }

  times(weights: Float64Array, output: Float64Array): Float64Array {
    const { numbers } = this;
    output.fill(0);
    for (let at = 0; at < numbers.length; at += 2) {
      const [first, second] = [numbers[at], numbers[at + 1] ?? numbers[at]];
      const [ofFirst, ofSecond] = [weights[at], at + 1 < numbers.length ? weights[at + 1] : 0];
      for (let row = 0; row < output.length; row++)
        output[row] += ofFirst * first[row] + ofSecond * second[row];
    }
    for (const { codes, terms } of this.factors) {
      const effects = new Float64Array(terms.length);
      for (let level = 0; level < terms.length; level++)
        for (const term of terms[level]) effects[level] += weights[numbers.length + term];
      for (let row = 0; row < output.length; row++) output[row] += effects[codes[row]];
    }
    return output;
  }

  transposedTimes(values: Float64Array, output: Float64Array): Float64Array {
    const { numbers } = this;
    output.fill(0);
    for (let at = 0; at < numbers.length; at += 2) {
      const next = Math.min(at + 1, numbers.length - 1);
      const [first, second] = [numbers[at], numbers[next]];
      let ofFirst = 0;
      let ofSecond = 0;
      for (let row = 0; row < values.length; row++) {
        ofFirst += first[row] * values[row];
        ofSecond += second[row] * values[row];
      }
      [output[at], output[next]] = [ofFirst, ofSecond];
    }
    for (const { codes, terms } of this.factors) {
      const totals = new Float64Array(terms.length);
      for (let row = 0; row < values.length; row++) totals[codes[row]] += values[row];
      for (let level = 0; level < terms.length; level++)
        for (const term of terms[level]) output[numbers.length + term] += totals[level];
    }
    return output;
  }

  /** Hestenes and Stiefel (1952), with the normal equations' diagonal as the preconditioner. */
  solve(targets: Float64Array, width: number, penalty: number, tolerance: number): Float64Array {
    const scratch = new Float64Array(targets.length).fill(1);
    const diagonal = this.transposedTimes(scratch, new Float64Array(width))
      .fill(targets.length, 0, this.numbers.length)
      .map((count) => count + penalty);
    const [weights, product] = [new Float64Array(width), new Float64Array(width)];
    const residual = this.transposedTimes(targets, new Float64Array(width));
    const direction = residual.map((value, at) => value / diagonal[at]);
    let length = dot(residual, direction);
    const enough = length * tolerance * tolerance;
    for (let step = 0; step < MOST_STEPS && length > enough; step++) {
      this.transposedTimes(this.times(direction, scratch), product);
      for (let at = 0; at < width; at++) product[at] += penalty * direction[at];
      const stride = length / dot(direction, product);
      let next = 0;
      for (let at = 0; at < width; at++) {
        weights[at] += stride * direction[at];
        residual[at] -= stride * product[at];
        next += (residual[at] * residual[at]) / diagonal[at];
      }
      for (let at = 0; at < width; at++)
        direction[at] = residual[at] / diagonal[at] + (next / length) * direction[at];
      length = next;
    }
    return weights;
  }
}

function predict(
  { multiplies }: ScoreSource,
  { intercept, weights }: RidgeFit,
  design: Design,
  rows: number,
): Float64Array {
  return design
    .times(weights, new Float64Array(rows))
    .map((value) => (multiplies ? bounded(exp(intercept + value)) : intercept + value));
}

export function ridgeLearning(source: ScoreSource, dataset: Dataset): Learning<RidgeFit> {
  const whole = { columns: inputColumns(dataset), rows: range(dataset.target.values.length) };
  const places = new Map<string, number>();
  const factors = factorsOf(source, whole, (term) => places.getOrInsert(term, places.size));
  const values = source.multiplies
    ? dataset.target.values.map((value) => log(Math.max(value, LEAST_SIZE)))
    : targetValues(dataset, source);
  const numbers = rawNumbers(source, whole);
  // No label comes into the scalings, so every fold shares them.
  const sample = thinned(dataset.labelled, MOST_RIDGE_ROWS);
  const scalings = numbers.map((own, at) => scalingOf(gather(own, sample), at >= source.numbers.length));
  const design = new Design(scaled(numbers, scalings), factors);
  function fit(all: Int32Array, tolerance = TOLERANCE.crossFitting): RidgeFit {
    const rows = thinned(all, MOST_RIDGE_ROWS);
    const intercept = mean(gather(values, rows));
    const targets = gather(values, rows).map((value) => value - intercept);
    return {
      intercept,
      weights: design.at(rows).solve(targets, scalings.length + places.size, source.penalty, tolerance),
    };
  }
  return {
    fit,
    valuesAt: (fitted, rows) => predict(source, fitted, design.at(rows), rows.length),
    tableOf(rows): RidgeTable {
      const { weights, intercept } = fit(rows, TOLERANCE.table);
      // A term that no training row had has no weight.
      return {
        intercept,
        scalings,
        weights: weights.filter((weight, at) => at < scalings.length || weight !== 0),
        terms: [...places.keys()].filter((_, at) => weights[scalings.length + at] !== 0),
      };
    },
  };
}

export function ridgeReader(source: ScoreSource, stored: unknown): Reader {
  const table = stored as RidgeTable;
  const places = new Map(table.terms.map((term, place) => [term, place]));
  return (rows) =>
    predict(
      source,
      table,
      new Design(
        scaled(rawNumbers(source, rows), table.scalings),
        factorsOf(source, rows, (term) => places.get(term)),
      ),
      rows.rows.length,
    );
}
