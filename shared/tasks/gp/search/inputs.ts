import type { Dataset } from "../../../core/table/dataset.ts";
import { findColumn, type NewRows } from "../../../core/table/held-out.ts";
import { fitPreparation } from "../../../core/table/preparation.ts";
import { bounded, GREATEST_SIZE, rounded } from "./tree.ts";

/** A number with its blanks filled, or 1 where a category has one level, or none of some. `null` is the blank. */
export type Input =
  | { column: string; fill: number }
  | { column: string; level: string | null }
  | { column: string; otherThan: (string | null)[] };

/** Writes one input's values for the rows at hand. */
export type InputReader = (input: Input, values: Float32Array) => void;

/** The columns that a learner would be given, as a formula's leaves. */
export function inputsOf({ features, labelled }: Dataset): Input[] {
  return fitPreparation(features, labelled).flatMap((prepared): Input[] => {
    const column = prepared.name;
    if (prepared.type === "number") return [{ column, fill: rounded(prepared.fill, 7) }];
    const { levels, pooled } = prepared;
    return [
      ...levels.map((level) => ({ column, level })),
      ...(pooled ? [{ column, otherThan: levels }] : []),
    ];
  });
}

export function numberValue({ fill }: { fill: number }, cell: number): number {
  if (Math.abs(cell) <= GREATEST_SIZE) return cell;
  return Number.isNaN(cell) ? fill : bounded(cell);
}

export function levelValue(input: Exclude<Input, { fill: number }>, cell: string | null): number {
  return Number("level" in input ? cell === input.level : !input.otherThan.includes(cell));
}

export function readerOf({ columns, rows }: NewRows): InputReader {
  return (input, values) => {
    const column = findColumn(columns, { name: input.column, type: "fill" in input ? "number" : "category" });
    if ("fill" in input && column.type === "number") {
      for (let at = 0; at < rows.length; at++) values[at] = numberValue(input, column.values[rows[at]]);
    } else if (!("fill" in input) && column.type === "category") {
      const { levels, codes } = column;
      for (let at = 0; at < rows.length; at++)
        values[at] = levelValue(input, levels[codes[rows[at]]] ?? null);
    }
  };
}
