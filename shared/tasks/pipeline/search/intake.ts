// The steps I and E: from a table's columns to a matrix of the numbers, and then the encoded categories.
import { gather, sum } from "../../../core/numeric/arrays.ts";
import { type Encoding, encodedNames, fitEncoding, levelPlacer } from "../../../core/operators/encode.ts";
import { fitImputation, type Imputation, impute } from "../../../core/operators/impute.ts";
import { createMatrix, type Matrix } from "../../../core/table/matrix.ts";
import type { CategoryColumn, Column, NumberColumn } from "../../../core/table/table.ts";
import type { IntakeChoice } from "./pipeline.ts";

export interface Intake {
  /** The numeric columns' names. */
  numbers: string[];
  imputation: Imputation;
  categories: Encoding[];
}

/** Some rows of the intake's columns, in its order. */
export interface RawRows {
  /** Blanks are NaN. */
  numbers: Matrix;
  levelAt(category: number, row: number): string | null;
}

const isNumber = (column: Column): column is NumberColumn => column.type === "number";
const isCategory = (column: Column): column is CategoryColumn => column.type === "category";

export function rawRows(features: Column[], rows: Int32Array): RawRows {
  const [given, categories] = [features.filter(isNumber), features.filter(isCategory)];
  const numbers = createMatrix(rows.length, given.length);
  for (const [column, { values }] of given.entries())
    numbers.values.set(gather(values, rows), column * rows.length);
  return {
    numbers,
    levelAt(category, row) {
      const { codes, levels } = categories[category];
      return codes[rows[row]] < 0 ? null : levels[codes[rows[row]]];
    },
  };
}

export function fitIntake(features: Column[], rows: Int32Array, choice: IntakeChoice): Intake {
  const encoding = { method: choice.encode, fillsBlanks: choice.fillsCategories };
  return {
    numbers: features.filter(isNumber).map(({ name }) => name),
    imputation: fitImputation(rawRows(features, rows).numbers, choice.impute),
    categories: features.filter(isCategory).map((column) => fitEncoding(column, rows, encoding)),
  };
}

export function intakeNames({ numbers, categories }: Intake): string[] {
  return [...numbers, ...categories.flatMap(encodedNames)];
}

export function intakeReader({ imputation, categories }: Intake): (raw: RawRows) => Matrix {
  const placers = categories.map(levelPlacer);
  const widths = categories.map((encoding) => encodedNames(encoding).length);
  return ({ numbers, levelAt }) => {
    const { rows } = numbers;
    const matrix = createMatrix(rows, numbers.columns + sum(widths));
    matrix.values.set(impute(imputation, numbers).values);
    for (let category = 0, first = numbers.columns; category < widths.length; first += widths[category++]) {
      for (let row = 0; row < rows; row++) {
        const place = placers[category](levelAt(category, row));
        if (categories[category].ordinal) matrix.values[first * rows + row] = place;
        else if (place >= 0) matrix.values[(first + place) * rows + row] = 1;
      }
    }
    return matrix;
  };
}
