import { quote } from "../../core/errors.ts";
import type { ColumnSchema, Schema } from "../../core/table/schema.ts";
import type { DecimalMark } from "../../core/table/table.ts";
import type { CellRules } from "../cell-rules.ts";
import type { Cell, ColumnType } from "../grid.ts";
import { LineError } from "../lines.ts";
import type { ReadOptions } from "../source.ts";

/** What a reader of one column's cells knows besides the column's own schema. */
export interface CellContext {
  schema: Schema;
  options: Pick<ReadOptions, "decimal" | "dateOrder">;
  rules: CellRules;
  /** The new file's own. */
  separator?: string;
  declared?: ColumnType["kind"];
  marks: Convention<DecimalMark>;
}

/**
 * A decimal mark or a date order: those that a file's cells show plainly, and those that its ambiguous cells
 * were read by. If they differ, the schema's choice was probably wrong for this file. The file is then refused,
 * since reading on by its own convention would make a row's result depend on the rows beside it.
 */
export class Convention<Choice> {
  private readonly shown: Choice[];
  private readonly assumed: Choice[] = [];

  constructor(shown?: Choice) {
    this.shown = shown === undefined ? [] : [shown];
  }

  get inConflict(): boolean {
    return this.assumed.some((choice) => this.contradicts(choice));
  }

  contradicts(choice: Choice): boolean {
    return this.shown.some((other) => other !== choice);
  }

  show(choice: Choice): void {
    if (!this.shown.includes(choice)) this.shown.push(choice);
  }

  assume(choice: Choice): void {
    if (!this.assumed.includes(choice)) this.assumed.push(choice);
  }
}

export function cellError(cell: Cell, { name }: ColumnSchema, rest: string): LineError {
  return new LineError(`has ${quote(String(cell))} in column ${quote(name)}, ${rest}.`);
}
