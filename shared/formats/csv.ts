import { csvFormatRows } from "d3-dsv";
import Papa from "papaparse";
import { InputError, quote } from "../core/errors.ts";
import type { ReadOptions, RowBatch, Source } from "./source.ts";
import { readText } from "./text.ts";

const SEPARATORS = [",", ";", "\t", "|"];
const FIRST_BATCH_CHARACTERS = 1 << 18;
const LONGEST_ROW = 1 << 24;

interface Dialect {
  delimiter: string;
  /** With "\n", a "\r" before it is dropped, so that files with mixed endings read as well. */
  newline: "\n" | "\r";
}

function countOf(character: string, text: string, end = text.length): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0 && at < end; at = text.indexOf(character, at + 1)) count++;
  return count;
}

function findDialect(sample: string, separator: string | undefined): Dialect {
  const options = { delimiter: separator, delimitersToGuess: SEPARATORS, skipEmptyLines: true, preview: 1 };
  const { meta } = Papa.parse(sample, options);
  return { delimiter: meta.delimiter, newline: meta.linebreak === "\r" ? "\r" : "\n" };
}

/** Parses the whole rows of `text`, or all of it at the file's end, and says how much that used. */
function parseBatch(
  text: string,
  dialect: Dialect,
  place: { name: string; line: number; atEnd: boolean },
): RowBatch & { used: number } {
  const {
    data: rows,
    errors,
    meta,
  }: Papa.ParseResult<string[]> = new Papa.Parser(dialect).parse(text, 0, !place.atEnd);
  const lines = [place.line];
  const lineOf = (row: number): number => {
    for (let known = lines.length - 1; known < row; known++) {
      lines.push(rows[known].reduce((line, cell) => line + countOf(dialect.newline, cell), lines[known] + 1));
    }
    return lines[row];
  };
  const broken = errors.find(({ row = 0 }) => row < rows.length);
  if (broken) {
    throw new InputError(
      `Line ${lineOf(broken.row ?? 0)} of ${quote(place.name)} has a quoted cell that does not end where it should. ` +
        'Close the quote, and write a quote inside a cell as "".',
    );
  }
  for (const cells of rows) {
    const last = cells[cells.length - 1];
    if (last.endsWith("\r")) cells[cells.length - 1] = last.slice(0, -1);
  }
  return { rows, lineOf, used: meta.cursor };
}

export async function* readCsv(source: Source, options: ReadOptions): AsyncGenerator<RowBatch> {
  const { name } = source;
  let dialect: Dialect | undefined;
  let text = "";
  let line = 1;
  let enough = FIRST_BATCH_CHARACTERS;
  for await (const more of readText(source, options.encoding)) {
    text += more;
    if (text.length < enough) continue;
    dialect ??= findDialect(text, options.separator);
    const batch = parseBatch(text, dialect, { name, line, atEnd: false });
    line += countOf(dialect.newline, text, batch.used);
    text = text.slice(batch.used);
    if (text.length > LONGEST_ROW) {
      throw new InputError(
        `Line ${line} of ${quote(name)} is over ${LONGEST_ROW} characters long. Is a quote left open?`,
      );
    }
    // A long row is parsed again only once its text has doubled.
    enough = 2 * text.length;
    yield batch;
  }
  yield parseBatch(text, dialect ?? findDialect(text, options.separator), { name, line, atEnd: true });
}

export function formatCsv(rows: string[][]): string {
  // A lone blank cell is quoted, or readers would take its row for an empty line.
  const text =
    rows[0]?.length === 1 ? rows.map((row) => csvFormatRows([row]) || '""').join("\n") : csvFormatRows(rows);
  return rows.length > 0 ? `${text}\n` : "";
}
