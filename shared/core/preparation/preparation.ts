// How a table's columns become numbers for a learner. The fixed preparation, pipelines and formulas all use it.
import { InputError, quote } from "../errors.ts";
import { sum } from "../numeric/arrays.ts";
import type { Matrix } from "../table/matrix.ts";
import { createMatrix } from "../table/matrix.ts";
import type { CategoryColumn, Column } from "../table/table.ts";

/** A number's blanks become `fill`. With none, they stay blank. */
export interface NumberPreparation {
  name: string;
  type: "number";
  fill?: number;
  /** It makes no column. */
  unused?: boolean;
}

/**
 * A category becomes one indicator for each of `levels`, where `null` is the blank. Rare levels share
 * one more indicator, if `pooled`. An unseen level counts as rare, so with no pool it sets none.
 */
export interface CategoryPreparation {
  name: string;
  type: "category";
  levels: (string | null)[];
  pooled: boolean;
  /** The level that a blank is read as, if it is no level of its own. */
  fill?: string;
  /** In place of indicators: the level's place in `levels`, or -1. */
  ordinal?: boolean;
  /** With `ordinal`, for a native learner: the place plus 1, as a code that has no order. */
  native?: boolean;
}

/** A text becomes one indicator for each of `words`. */
export interface TextPreparation {
  name: string;
  type: "text";
  words: string[];
}

export type Preparation = NumberPreparation | CategoryPreparation | TextPreparation;

/** As in scikit-learn's CountVectorizer. */
const WORD = /[\p{L}\p{N}_]{2,}/gu;

const knownWords = new WeakMap<string[], Set<string>[]>();
const knownPlaces = new WeakMap<CategoryPreparation, { levels: string[]; places: Int32Array }>();

/** The words in each of a text column's levels. */
export function wordsOf({ levels }: CategoryColumn): Set<string>[] {
  return knownWords.getOrInsertComputed(levels, () =>
    levels.map((text) => new Set(text.toLowerCase().match(WORD))),
  );
}

/** By a cell's code plus 1: its ordinal, or the place of its indicator. -1 sets none. */
export function placesOf(preparation: CategoryPreparation, { levels }: CategoryColumn): Int32Array {
  const known = knownPlaces.get(preparation);
  if (known?.levels === levels) return known.places;
  const own = new Map(preparation.levels.map((level, place) => [level, place]));
  const pool = preparation.pooled ? own.size : -1;
  const places = Int32Array.from([preparation.fill ?? null, ...levels], (level) => own.get(level) ?? pool);
  knownPlaces.set(preparation, { levels, places });
  return places;
}

export function filled(value: number, fill: number): number {
  return Number.isNaN(value) ? fill : value;
}

function widthOf(preparation: Preparation): number {
  if (preparation.type === "text") return preparation.words.length;
  if (preparation.type === "number") return preparation.unused ? 0 : 1;
  if (preparation.ordinal) return 1;
  return preparation.levels.length + Number(preparation.pooled);
}

/** The names of the columns that it makes. */
export function preparedNames(preparation: Preparation): string[] {
  const { name } = preparation;
  if (preparation.type === "text") return preparation.words.map((word) => `${name} has ${word}`);
  if (preparation.type === "number") return preparation.unused ? [] : [name];
  if (preparation.ordinal) return [name];
  const levels = preparation.levels.map((level) => level ?? "(blank)");
  return [...levels, ...(preparation.pooled ? ["(rare)"] : [])].map((level) => `${name}=${level}`);
}

/** For each column of the prepared matrix, the feature that it came from. */
export function featureOfColumns(preparations: Preparation[]): Int32Array {
  return Int32Array.from(preparations.flatMap((each, feature) => Array(widthOf(each)).fill(feature)));
}

/** For each column of the prepared matrix, its number of native codes, or 0. */
export function levelCountsOf(preparations: Preparation[]): Int32Array {
  return featureOfColumns(preparations).map((feature) => {
    const own = preparations[feature];
    return own.type === "category" && own.native ? own.levels.length + 1 : 0;
  });
}

/** For each column of the prepared matrix, 1 if it is a number. Scaled up, a rare level's indicator would swamp the rest. */
export function numberFlags(preparations: Preparation[]): Int32Array {
  return featureOfColumns(preparations).map((feature) => +(preparations[feature].type === "number"));
}

/** Writes its columns into zeros, from `start` on. */
function write(
  preparation: Preparation,
  column: Column,
  rows: Int32Array,
  into: Float64Array,
  start: number,
): void {
  const count = rows.length;
  if (preparation.type === "number" && column.type === "number") {
    if (preparation.unused) return;
    const { fill = Number.NaN } = preparation;
    const { values } = column;
    for (let at = 0; at < count; at++) into[start + at] = filled(values[rows[at]], fill);
  } else if (preparation.type === "category" && column.type === "category") {
    const places = placesOf(preparation, column);
    const first = preparation.native ? 1 : 0;
    for (let at = 0; at < count; at++) {
      const place = places[column.codes[rows[at]] + 1];
      if (preparation.ordinal) into[start + at] = place + first;
      else if (place >= 0) into[start + place * count + at] = 1;
    }
  } else if (preparation.type === "text" && column.type === "category") {
    const words = wordsOf(column);
    for (const [place, word] of preparation.words.entries()) {
      for (let at = 0; at < count; at++)
        if (words[column.codes[rows[at]]]?.has(word)) into[start + place * count + at] = 1;
    }
  } else
    throw new InputError(
      `Column ${quote(column.name)} was a ${preparation.type} in training, but is not in the new rows.`,
    );
}

/** There is a feature for each preparation, in their order. */
export function prepareMatrix(features: Column[], preparations: Preparation[], rows: Int32Array): Matrix {
  const matrix = createMatrix(rows.length, sum(preparations.map(widthOf)));
  for (let feature = 0, start = 0; feature < preparations.length; feature++) {
    write(preparations[feature], features[feature], rows, matrix.values, start);
    start += widthOf(preparations[feature]) * rows.length;
  }
  return matrix;
}
