import { InputError, quote, quoteList } from "../../core/errors.ts";
import { lazily } from "../../core/lazily.ts";
import type { ColumnSchema } from "../../core/table/schema.ts";
import type { Column } from "../../core/table/table.ts";
import { loosely, namesOf } from "../../core/table/table.ts";
import { grouped } from "../../core/wording.ts";
import { CellRules } from "../cell-rules.ts";
import type { Cell, Grid } from "../grid.ts";
import { LineError } from "../lines.ts";
import type { Expectation, ReadOptions } from "../source.ts";
import { CategoryCells } from "./category-cells.ts";
import type { CellContext } from "./cell-context.ts";
import { Convention } from "./cell-context.ts";
import { InstantCells } from "./instant-cells.ts";
import { NumberCells } from "./number-cells.ts";

/** A later table, apart from its cells. */
export interface Layout extends Pick<Grid, "names" | "types" | "decimal" | "separator" | "omitsBlanks"> {
  /** As messages name it. */
  subject: string;
}

/** The cells of one column that held levels which training did not have. */
export interface Unseen {
  column: string;
  cells: number;
  /** Of all the rows. */
  share: number;
  /** Absent where no row has the column at all. */
  example?: string;
}

export interface BatchOptions {
  only?(column: ColumnSchema): boolean;
}

type Cells = NumberCells | InstantCells | CategoryCells;

/** A table is refused if more than this share of a column's cells are unseen levels. */
const GREATEST_UNSEEN_SHARE = 0.5;
/** Fewer such cells than this say nothing of a table, so one row with a new level is never refused. */
const FEWEST_REFUSED = 5;

/** Each name's position among `names`, or -1. Letter case counts only where it must. */
function matchNames(names: string[], wanted: string[]): number[] {
  const exact = new Map(names.map((name, position) => [name, position]));
  const others = lazily(() => {
    const taken = new Set(wanted);
    const free = [...names.keys()].filter((position) => !taken.has(names[position]));
    return Map.groupBy(free, (position) => loosely(names[position].normalize()));
  });
  return wanted.map((name) => {
    const found = exact.get(name);
    if (found !== undefined) return found;
    const alike = others().get(loosely(name)) ?? [];
    return alike.length === 1 ? (alike.pop() as number) : -1;
  });
}

/** Reads a table's cells as training read its own. A cell's value never depends on the other rows. */
export class SchemaReader {
  /** The table's names, spelt as training spelt them. */
  readonly names: string[];
  private readonly layout: Layout;
  private readonly context: CellContext;
  private readonly needed: { column: ColumnSchema; position: number; cells: Cells }[];
  private rows = 0;

  constructor(layout: Layout, { schema, needed }: Expectation, options: ReadOptions = {}) {
    const positions = matchNames(layout.names, namesOf(schema.columns));
    const missing = [...(schema.missing ?? []), ...(options.missing ?? [])];
    // A recipe of format 1 recorded no decimal mark, so the file's own is used.
    const decimal = options.decimal ?? (schema.partial ? layout.decimal : undefined);
    this.layout = layout;
    this.names = [...layout.names];
    this.context = {
      schema,
      options: { decimal, dateOrder: options.dateOrder },
      rules: new CellRules({ names: [], decimal: decimal ?? schema.decimal }, { missing }),
      separator: layout.separator,
      marks: new Convention(layout.decimal),
    };
    const wanted = new Set(needed);
    this.needed = [];
    for (const [at, column] of schema.columns.entries()) {
      const position = positions[at];
      if (position >= 0) this.names[position] = column.name;
      if (wanted.has(column.name))
        this.needed.push({ column, position, cells: this.cellsFor(column, position) });
    }
    // A record leaves out its blanks, so some records may lack a column that was often blank.
    const absent = this.needed.filter(
      ({ column, position }) => position < 0 && !(layout.omitsBlanks && column.blanks),
    );
    if (absent.length > 0) {
      const names = quoteList(absent.map(({ column }) => column.name));
      throw new InputError(
        `${layout.subject} lacks ${names}, which the recipe needs. Columns are matched by name.`,
      );
    }
  }

  /** Of the needed columns that the table has. */
  get positions(): number[] {
    return this.needed.map(({ position }) => position).filter((position) => position >= 0);
  }

  /** For each of the table's columns: 1 if its plain numbers can be handed over as numbers, not as text. */
  get numberColumns(): Uint8Array {
    const flags = new Uint8Array(this.names.length);
    for (const { position, cells } of this.needed)
      flags[position] = +(cells instanceof NumberCells && cells.takesPoints);
    return flags;
  }

  /** The needed dates whose order is not known. */
  get unordered(): { position: number; cells: InstantCells }[] {
    return this.needed.flatMap(({ position, cells }) =>
      cells instanceof InstantCells && !cells.order && position >= 0 ? { position, cells } : [],
    );
  }

  /** Over all the rows that were read. */
  get unseen(): Unseen[] {
    return this.needed.flatMap(({ column, position, cells }) => {
      const own = cells instanceof CategoryCells ? cells : undefined;
      const count = position < 0 ? this.rows : (own?.unseenCells ?? 0);
      return count > 0
        ? { column: column.name, cells: count, share: count / this.rows, example: own?.firstUnseen }
        : [];
    });
  }

  /** The needed columns of some rows. `placeOf` opens a message about one of them. */
  read(given: Cell[][], placeOf: (row: number) => string, { only }: BatchOptions = {}): Column[] {
    let row = 0;
    const count = given.length;
    this.rows += count;
    try {
      const wanted = only ? this.needed.filter(({ column }) => only(column)) : this.needed;
      return wanted.map(({ column: { name, type, unit, dateOrder }, position, cells }) => {
        if (cells instanceof CategoryCells) return cells.read(count, (at) => given[at][position] ?? "");
        const values = new Float64Array(count);
        for (row = 0; row < count; row++)
          values[row] = position < 0 ? Number.NaN : cells.valueOf(given[row][position]);
        return { name, type: "number", kind: type === "date" ? type : undefined, unit, dateOrder, values };
      });
    } catch (error) {
      throw error instanceof LineError ? new InputError(`${placeOf(row)} ${error.message}`) : error;
    }
  }

  /** Refuses a table that is mostly of levels that the model knows nothing of. */
  checkSeen(remedy: string): void {
    if (this.context.schema.partial) return;
    const found = this.unseen.find(
      ({ cells, share }) => share > GREATEST_UNSEEN_SHARE && cells >= FEWEST_REFUSED,
    );
    if (found)
      throw new InputError(
        `${unseenText(found)} Check that it is the same column as in training, or ${remedy}.`,
      );
  }

  /** Spells a column's cells for the output. It never refuses one. */
  spellerOf(column: ColumnSchema, position: number): Cells {
    // Its own record of marks, so that a column which is only carried cannot bring the others into conflict.
    return this.cellsFor(column, position, new Convention(this.layout.decimal));
  }

  private cellsFor(column: ColumnSchema, position: number, marks = this.context.marks): Cells {
    const { schema, options, rules, separator } = this.context;
    const context = {
      schema,
      options,
      rules,
      separator,
      marks,
      declared: this.layout.types?.[position]?.kind,
    };
    if (column.type === "number") return new NumberCells(column, context);
    return column.type === "date" ? new InstantCells(column, context) : new CategoryCells(column, context);
  }
}

export function unseenText({ column, cells, share, example }: Unseen): string {
  if (example === undefined) return `No row has the column ${quote(column)}, so all of it is blank.`;
  const percent = Number((100 * share).toPrecision(3));
  return `Column ${quote(column)} has levels that training did not, such as ${example === "" ? "a blank" : quote(example)}, in ${percent}% of its cells (${grouped(cells)}).`;
}
