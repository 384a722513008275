// The steps I and E: from a table's columns to a matrix of the numbers, and then the encoded categories.

import type { PreparationChoice } from "../../../core/preparation/fit.ts";
import { fitPreparation, levelOrder } from "../../../core/preparation/fit.ts";
import type { Regression } from "../../../core/preparation/iterative.ts";
import { estimateBlanks, fitRegressions } from "../../../core/preparation/iterative.ts";
import type { NumberPreparation, Preparation } from "../../../core/preparation/preparation.ts";
import { prepareMatrix } from "../../../core/preparation/preparation.ts";
import type { Matrix } from "../../../core/table/matrix.ts";
import type { NewRows } from "../../../core/table/new-rows.ts";
import { columnFinder } from "../../../core/table/new-rows.ts";
import type { CategoryColumn, Column } from "../../../core/table/table.ts";
import { namesOf } from "../../../core/table/table.ts";

export interface Intake {
  /** The numbers lead. */
  columns: Preparation[];
  /** Under iterative imputing, blanks first take their column's fill, and then each of these estimates in turn. */
  regressions: Regression[];
}

export function numbersOf({ columns }: Pick<Intake, "columns">): NumberPreparation[] {
  return columns.filter((column) => column.type === "number");
}

function withBlanks(features: Column[], numbers: NumberPreparation[], rows: Int32Array): Matrix {
  return prepareMatrix(
    features,
    numbers.map((number) => ({ ...number, fill: undefined })),
    rows,
  );
}

export function fitIntake(given: Column[], rows: Int32Array, choice: PreparationChoice): Intake {
  const rankOf = (column: Column): number => (column.type === "number" ? 0 : column.kind === "text" ? 2 : 1);
  const features = given.toSorted((a, b) => rankOf(a) - rankOf(b));
  const columns = fitPreparation(features, rows, choice);
  // The export's columns must come in the same order, since later steps pick them by position.
  for (const [at, column] of columns.entries())
    if (column.type === "category") column.levels.sort(levelOrder(features[at] as CategoryColumn));
  if (choice.impute !== "iterative") return { columns, regressions: [] };
  const numbers = numbersOf({ columns });
  const regressions = fitRegressions(
    withBlanks(features, numbers, rows),
    prepareMatrix(features, numbers, rows),
    numbers.map(({ fill = 0 }) => fill),
  );
  return { columns, regressions };
}

export function intakeReader(intake: Intake): (rows: NewRows) => Matrix {
  const findFeatures = columnFinder(namesOf(intake.columns));
  return ({ columns, rows }) => {
    const features = findFeatures(columns);
    const matrix = prepareMatrix(features, intake.columns, rows);
    if (intake.regressions.length === 0) return matrix;
    const given = withBlanks(features, numbersOf(intake), rows);
    for (const regression of intake.regressions) estimateBlanks(regression, given, matrix);
    return matrix;
  };
}
