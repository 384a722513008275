import { InputError } from "../core/errors.ts";
import { loosely } from "../core/table/table.ts";
import { count } from "../core/wording.ts";
import { cellIn, placeIn } from "./file-names.ts";
import type { Scan } from "./grid.ts";
import { type Cell, type Grid, isBlank, type RowBatch, textOf } from "./grid.ts";
import { findHeader, type Header } from "./header.ts";
import { checkSize } from "./limits.ts";
import { findDecimalMark, findThousandsPoint, isNumberUnderSomeMark, markInDoubt } from "./numbers.ts";
import type { Expectation, ReadOptions } from "./source.ts";

const SAMPLE_ROWS = 100;
/** Wide rows end the sample sooner. */
const SAMPLE_CELLS = 10_000;
const FEWEST_SAMPLE_ROWS = 12;
const RULE = /^[-–—\s]*$/;
const TOTALS = /^\s*((grand )?totals?|sum)\s*:?\s*$/i;

/** Rows as a person laid them out, in separated text or a worksheet. */
export interface Sheet {
  fileName: string;
  options: Pick<ReadOptions, "header" | "decimal" | "categorical" | "ignore" | "against">;
  /** Starts from the top each time. */
  read(scan?: Scan): AsyncIterable<RowBatch> | Iterable<RowBatch>;
}

interface SampleRow {
  cells: Cell[];
  line: number;
}

async function sampleOf({
  fileName,
  options: { header: headerLine = 0 },
  read,
}: Sheet): Promise<SampleRow[]> {
  const sample: SampleRow[] = [];
  let sampled = 0;
  for await (const { rows, lineOf } of read()) {
    for (const [row, cells] of rows.entries()) {
      checkSize(fileName, 0, cells.length);
      if (cells.every(isBlank) || lineOf(row) < headerLine) continue;
      sample.push({ cells, line: lineOf(row) });
      sampled += cells.length;
      if (sample.length >= (sampled > SAMPLE_CELLS ? FEWEST_SAMPLE_ROWS : SAMPLE_ROWS)) return sample;
    }
  }
  return sample;
}

/** Drops blank cells past the header's width, and refuses any other difference in width. */
function trimToWidth(cells: Cell[], width: number, place: () => string): void {
  if (cells.length < width || !cells.slice(width).every(isBlank)) {
    throw new InputError(
      `${place()} has ${count(cells.length, "cell")}, but the header has ${width}. ` +
        "Repair that line, or check --separator and --header.",
    );
  }
  cells.length = width;
}

/** In a table that is read after training, such a row is data if it has another word, or training had that level. */
function isTotals(cells: Cell[], first: string, { against }: Sheet["options"]): boolean {
  if (!TOTALS.test(first)) return false;
  if (!against) return true;
  const words = cells.filter(
    (cell) => typeof cell === "string" && !isBlank(cell) && !isNumberUnderSomeMark(cell),
  );
  return words.length === 1 && !against.schema.columns.some(({ levels }) => levels?.includes(first.trim()));
}

async function* bodyOf(
  { fileName, read, options }: Sheet,
  { names, line }: Header,
  scan?: Scan,
): AsyncGenerator<RowBatch> {
  let pastHeader = false;
  let totals: { line: number; isLast: boolean } | undefined;
  for await (const { rows, lineOf, isBare, lines } of read(scan)) {
    const kept: number[] = [];
    for (let row = 0; row < rows.length; row++) {
      const cells = rows[row];
      pastHeader ||= lineOf(row) > line;
      const first = cells.find((cell) => !isBlank(cell));
      if (!pastHeader || first === undefined) continue;
      const width = cells.length;
      if (width !== names.length) {
        trimToWidth(cells, names.length, () => placeIn(fileName, lineOf(row)));
        if (lines)
          lines[row] = lines[row]
            .split(",")
            .slice(0, names.length - width)
            .join(",");
      }
      if (totals) totals.isLast = false;
      else if (typeof first === "string" && isTotals(cells, first, options))
        totals = { line: lineOf(row), isLast: true };
      kept.push(row);
    }
    yield {
      rows: kept.map((row) => rows[row]),
      lineOf: (row) => lineOf(kept[row]),
      isBare,
      lines: lines && kept.map((row) => lines[row]),
    };
  }
  if (totals?.isLast) {
    throw new InputError(
      `${placeIn(fileName, totals.line)} looks like a row of totals. Remove it, or move it up if it is data.`,
    );
  }
}

const textsAmong = (cells: Cell[]): string[] => cells.filter((cell) => typeof cell === "string");

/** Refuses a column whose points may group thousands, unless its values do not matter. */
function checkPoints({ fileName, options }: Sheet, names: string[], body: SampleRow[]): void {
  const exempt = [...(options.categorical ?? []), ...(options.ignore ?? [])].map(loosely);
  for (const [column, name] of names.entries()) {
    const text = findThousandsPoint(textsAmong(body.map(({ cells }) => cells[column])));
    if (text === undefined || exempt.includes(loosely(name))) continue;
    const [{ line }] = body.filter(({ cells }) => cells[column] === text);
    throw markInDoubt(cellIn(fileName, { line, text }, name), name);
  }
}

/** After training, only the numbers that are used can show the file's decimal mark. */
function numberCells(rows: Cell[][], names: string[], { schema, needed }: Expectation): Cell[][] {
  const used = new Set(needed);
  const numbers = new Set(
    schema.columns
      .filter(({ name, type }) => type === "number" && used.has(name))
      .map(({ name }) => loosely(name)),
  );
  return rows.map((cells) => cells.filter((_, column) => numbers.has(loosely(names[column] ?? ""))));
}

/** Finds the table: below any title, and without blank rows. */
export async function openSheet(sheet: Sheet): Promise<Grid & { headerLine: number; sample: Cell[][] }> {
  const rows = await sampleOf(sheet);
  const asText = rows.map(({ cells, line }) => ({ cells: cells.map(textOf), line }));
  const header = findHeader(asText, sheet.fileName, sheet.options);
  const { names } = header;
  const [below] = asText.filter(({ line }) => line > header.line);
  const isRuled = names.length > 1 && below?.cells.every((cell) => RULE.test(cell));
  const headerLine = isRuled ? below.line : header.line;
  const body = rows.filter(({ line }) => line > headerLine);
  const sample = body.map(({ cells }) => cells);
  // A separator that ends each line makes no column.
  while (names.at(-1)?.trim() === "" && sample.every((cells) => isBlank(cells[names.length - 1] ?? "")))
    names.pop();
  const { against } = sheet.options;
  const isSettled = against && !against.schema.partial;
  const decimal = findDecimalMark(
    (isSettled ? numberCells(sample, names, against) : sample).flatMap(textsAmong),
  );
  if (!decimal && !sheet.options.decimal && !isSettled) checkPoints(sheet, names, body);
  return {
    names,
    decimal,
    notes: [
      rows[0].line < header.line && `The header is on line ${header.line}; the text above it was skipped.`,
      isRuled && `Line ${headerLine} has only dashes, and was skipped.`,
    ].filter((note) => typeof note === "string"),
    batches: (scan) => bodyOf(sheet, { names, line: headerLine }, scan),
    headerLine,
    sample,
  };
}
