import { InputError } from "../core/errors.ts";
import { count } from "../report/wording.ts";
import { placeIn } from "./file-names.ts";
import { type Cell, type Grid, isBlank, type RowBatch, textOf } from "./grid.ts";
import { findHeader, type Header } from "./header.ts";
import { checkSize } from "./limits.ts";
import { findDecimalMark } from "./numbers.ts";
import type { DecimalMark } from "./scan.ts";

const SAMPLE_ROWS = 100;
/** Wide rows end the sample sooner. */
const SAMPLE_CELLS = 10_000;
const FEWEST_SAMPLE_ROWS = 12;
const TOTALS = /^\s*((grand )?totals?|sum)\s*:?\s*$/i;

/** Rows as a person laid them out, in separated text or a worksheet. */
export interface Sheet {
  fileName: string;
  headerLine: number | undefined;
  /** Starts from the top each time. */
  read(mark?: DecimalMark): AsyncIterable<RowBatch> | Iterable<RowBatch>;
}

interface SampleRow {
  cells: Cell[];
  line: number;
}

async function sampleOf({ fileName, headerLine = 0, read }: Sheet): Promise<SampleRow[]> {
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

function squareOff(cells: Cell[], width: number, place: () => string): void {
  if (cells.length < width || !cells.slice(width).every(isBlank)) {
    throw new InputError(
      `${place()} has ${count(cells.length, "cell")}, but the header has ${width}. ` +
        "Mend that line, or check --separator and --header.",
    );
  }
  cells.length = width;
}

async function* bodyOf(
  { fileName, read }: Sheet,
  { names, line }: Header,
  mark?: DecimalMark,
): AsyncGenerator<RowBatch> {
  let pastHeader = false;
  let totals: { line: number; isLast: boolean } | undefined;
  for await (const { rows, lineOf, isBare } of read(mark)) {
    const kept: number[] = [];
    for (let row = 0; row < rows.length; row++) {
      const cells = rows[row];
      pastHeader ||= lineOf(row) > line;
      const first = cells.find((cell) => !isBlank(cell));
      if (!pastHeader || first === undefined) continue;
      if (cells.length !== names.length) squareOff(cells, names.length, () => placeIn(fileName, lineOf(row)));
      if (totals) totals.isLast = false;
      else if (typeof first === "string" && TOTALS.test(first)) totals = { line: lineOf(row), isLast: true };
      kept.push(row);
    }
    yield { rows: kept.map((row) => rows[row]), lineOf: (row) => lineOf(kept[row]), isBare };
  }
  if (totals?.isLast) {
    throw new InputError(
      `${placeIn(fileName, totals.line)} looks like a row of totals. Remove it, or move it up if it is data.`,
    );
  }
}

/** Finds the table: below any title, and without blank rows. */
export async function openSheet(sheet: Sheet): Promise<Grid & { headerLine: number; sample: Cell[][] }> {
  const rows = await sampleOf(sheet);
  const asText = rows.map(({ cells, line }) => ({ cells: cells.map(textOf), line }));
  const header = findHeader(asText, sheet.fileName, sheet.headerLine);
  const sample = rows.filter(({ line }) => line > header.line).map(({ cells }) => cells);
  const { names } = header;
  // A separator that ends each line makes no column.
  while (names.at(-1)?.trim() === "" && sample.every((cells) => isBlank(cells[names.length - 1] ?? "")))
    names.pop();
  const titled = rows[0].line < header.line;
  return {
    names,
    decimal: findDecimalMark(sample.flatMap((cells) => cells.filter((cell) => typeof cell === "string"))),
    notes: titled ? [`The header is on line ${header.line}; the text above it was skipped.`] : [],
    batches: (mark) => bodyOf(sheet, header, mark),
    headerLine: header.line,
    sample,
  };
}
