import { areNumbers, type CellKind, type CellRules } from "./cell-rules.ts";
import { type Cell, type Grid, isBlank, type RowBatch, textOf } from "./grid.ts";
import { plainSpelling } from "./numbers.ts";

/**
 * Spells cells so that any reader takes them as we did: in a column of numbers, with a decimal point, no
 * thousands marks and nothing for a missing value. Every other cell keeps its text.
 */
class Tidier {
  private readonly rules: CellRules;
  private readonly columns: number[];
  private readonly declared: (string | undefined)[];
  /** The kinds of cell seen in each column. */
  private readonly kinds: Set<CellKind>[];
  /** Whether a column holds numbers, once that is known. */
  private readonly numeric: (boolean | undefined)[];
  /** Set by a cell whose spelling depends on rows that are still to come. */
  undecided = false;

  constructor({ names, types }: Grid, rules: CellRules, columns: number[]) {
    this.columns = columns;
    this.rules = rules;
    this.declared = names.map((_, column) => types?.[column].kind);
    this.kinds = names.map(() => new Set());
    this.numeric = this.declared.map((kind) => (kind === "category" ? false : undefined));
  }

  tidy({ rows, lineOf, isBare }: RowBatch): RowBatch<string> {
    const { rules, numeric } = this;
    const hasPoints = rules.decimal !== ",";
    const listsBlanks = rules.missing.size > 0;
    const isTidy = hasPoints && !listsBlanks && isBare?.();
    const keepsWords = numeric.map(
      (holds, column) => holds === false && !listsBlanks && !rules.blanksGaps(column),
    );
    for (const cells of isTidy ? [] : rows) {
      for (const column of this.columns) {
        const cell = cells[column];
        if (keepsWords[column] && typeof cell === "string" && !isBlank(cell)) continue;
        if (Number.isNaN(rules.quickNumber(cell))) cells[column] = this.spell(cell, column);
        else if (typeof cell === "number") cells[column] = textOf(cell);
        else if (!hasPoints)
          cells[column] = numeric[column] ? cell.replace(",", ".") : this.spell(cell, column);
      }
    }
    return { rows: rows as string[][], lineOf };
  }

  async survey({ batches }: Grid): Promise<void> {
    const { rules, kinds, numeric } = this;
    for await (const { rows } of batches(rules.decimal ?? ".")) {
      for (const cells of rows) {
        for (const column of this.columns) {
          if (numeric[column] === false) continue;
          const cell = cells[column];
          const kind = rules.kindOf(cell);
          kinds[column].add(kind);
          if (kind === "word") numeric[column] = false;
        }
      }
    }
    for (const [column, seen] of kinds.entries()) numeric[column] ??= areNumbers(seen);
  }

  private spell(cell: Cell, column: number): string {
    const { rules, numeric } = this;
    const text = textOf(cell);
    // Spaces are a value where the file declares text.
    if (this.declared[column] === "category" && text.trim() === "") return text;
    if (rules.isBlank(text)) return "";
    if (typeof cell === "number" || (numeric[column] === false && !rules.blanksGaps(column))) return text;
    const kind = rules.kindOf(text);
    if (kind === "gap" && rules.blanksGaps(column)) return "";
    if (kind === "word") numeric[column] = false;
    const spelling = plainSpelling(text, rules.decimal) ?? "";
    if (spelling !== text && numeric[column] === undefined) this.undecided = true;
    return numeric[column] ? spelling : text;
  }
}

/** Most files need no respelling, and are read once. At the first cell that may, the whole file is surveyed. */
export async function* tidyBatches(
  grid: Grid,
  rules: CellRules,
  columns = [...grid.names.keys()],
): AsyncGenerator<RowBatch<string>> {
  const tidier = new Tidier(grid, rules, columns);
  let done = 0;
  for await (const batch of grid.batches()) {
    const tidy = tidier.tidy(batch);
    if (tidier.undecided) break;
    yield tidy;
    done += tidy.rows.length;
  }
  if (!tidier.undecided) return;

  await tidier.survey(grid);
  for await (const { rows, lineOf } of grid.batches()) {
    const skipped = Math.min(done, rows.length);
    done -= skipped;
    yield tidier.tidy({ rows: rows.slice(skipped), lineOf: (row) => lineOf(skipped + row) });
  }
}
