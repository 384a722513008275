import { InputError, quote } from "../../../core/errors.ts";
import { originOf } from "../../../core/numeric/origin.ts";
import { fitPreparation } from "../../../core/preparation/fit.ts";
import {
  type CategoryPreparation,
  filled,
  placesOf,
  prepareMatrix,
} from "../../../core/preparation/preparation.ts";
import type { InputReader } from "../../../core/programs/evaluator.ts";
import { bounded, FLOAT_DIGITS, GREATEST_SIZE, rounded } from "../../../core/programs/tree.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import type { NewRows } from "../../../core/table/new-rows.ts";
import type { Column } from "../../../core/table/table.ts";

/**
 * A tree's leaf. It is a numeric column with its blanks filled and any `origin` subtracted, or else a test that gives
 * 1 or 0: a category is `level`, a category is none of `otherThan`, or a text has `word`. A `null` level is the blank.
 */
export type Input =
  | NumberInput
  | { column: string; level: string | null }
  | { column: string; otherThan: (string | null)[] }
  | { column: string; word: string };

interface NumberInput {
  column: string;
  fill: number;
  origin?: number;
}

const preparations = new WeakMap<Input, CategoryPreparation>();

/** The columns that a learner would be given, as a formula's leaves. */
export function inputsOf({ features, labelled }: Dataset): Input[] {
  return fitPreparation(features, labelled).flatMap((prepared, feature): Input[] => {
    const column = prepared.name;
    if (prepared.type === "text") return prepared.words.map((word) => ({ column, word }));
    if (prepared.type === "number") {
      const { fill: usual = 0 } = prepared;
      const origin = originOf(prepareMatrix([features[feature]], [prepared], labelled).values);
      const fill = origin + rounded(usual - origin, FLOAT_DIGITS);
      return [
        origin === 0 || Math.abs(origin) > GREATEST_SIZE
          ? { column, fill: rounded(usual, FLOAT_DIGITS) }
          : { column, fill, origin },
      ];
    }
    const { levels, pooled } = prepared;
    return [
      ...levels.map((level) => ({ column, level })),
      ...(pooled ? [{ column, otherThan: levels }] : []),
    ];
  });
}

export function hasBlankNumbers(column: Column): boolean {
  return column.type === "number" && column.values.includes(Number.NaN);
}

export function numberValue({ fill, origin = 0 }: NumberInput, cell: number): number {
  const value = filled(cell, fill) - origin;
  return Math.abs(value) <= GREATEST_SIZE ? value : bounded(value);
}

/** The input is the last of this preparation's indicators. */
function preparationOf(
  input: Extract<Input, { level: unknown } | { otherThan: unknown }>,
): CategoryPreparation {
  const levels = "level" in input ? [input.level] : input.otherThan;
  return preparations.getOrInsert(input, {
    name: input.column,
    type: "category",
    levels,
    pooled: "otherThan" in input,
  });
}

export function readerOf({ columns, rows }: NewRows): InputReader<Input> {
  return (input, values) => {
    const column = columns.find(({ name }) => name === input.column);
    if ("fill" in input && column?.type === "number") {
      for (let at = 0; at < rows.length; at++) values[at] = numberValue(input, column.values[rows[at]]);
    } else if ("fill" in input || column?.type !== "category") {
      throw new InputError(`The new rows lack the column ${quote(input.column)} as training had it.`);
    } else if ("word" in input) {
      values.set(
        prepareMatrix([column], [{ name: input.column, type: "text", words: [input.word] }], rows).values,
      );
    } else {
      const places = placesOf(preparationOf(input), column);
      const own = "level" in input ? 0 : input.otherThan.length;
      for (let at = 0; at < rows.length; at++) values[at] = +(places[column.codes[rows[at]] + 1] === own);
    }
  };
}
