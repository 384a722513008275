import Papa from "papaparse";
import { InputError, quote } from "../core/errors.ts";
import { placeIn } from "./file-names.ts";
import type { Grid, RowBatch, Scan } from "./grid.ts";
import { checkSize, LIMITS } from "./limits.ts";
import { checkLineLength } from "./lines.ts";
import { withinRowLimit } from "./row-limit.ts";
import { type Dialect, scanRows } from "./scan.ts";
import { openSheet } from "./sheet.ts";
import type { ReadOptions, Source } from "./source.ts";
import { isNeeded } from "./source.ts";
import { openSpaced } from "./spaced.ts";
import { countOf, readText } from "./text.ts";

const SEPARATORS = [",", ";", "\t", "|"];
const TITLE_LINES = /^[^,;\t|]*[\r\n]/;
const FIRST_BATCH_CHARACTERS = 1 << 16;
const DIALECT_ROWS = 3;
/** Finds anything but plain numbers between commas. See `RowBatch.isBare`. */
const NOT_BARE = /[^\d,\r\n.-]|[-.](?!\d)/;

class QuoteError extends InputError {}

function findDialect(sample: string, separator: string | undefined): Dialect {
  const options = {
    delimiter: separator,
    delimitersToGuess: SEPARATORS,
    skipEmptyLines: "greedy" as const,
    preview: 1,
  };
  const { meta } = Papa.parse(sample.replace(TITLE_LINES, "") || sample, options);
  return { delimiter: meta.delimiter, newline: meta.linebreak === "\r" ? "\r" : "\n" };
}

/** In `1, "a, b"` the quote opens a cell, though the parser sees one only straight after a separator. */
function withoutSpacesBeforeQuotes(text: string, { delimiter }: Dialect): string {
  if (!text.includes(' "') || !SEPARATORS.includes(delimiter)) return text;
  return text.replace(new RegExp(`(^|[${delimiter}\\r\\n]) *("[^"]*(?:""[^"]*)*(?:"|$))`, "g"), "$1$2");
}

/** Parses the whole rows of `text`, or all of it at the file's end, and says how much that used. */
function parseBatch(
  text: string,
  dialect: Dialect,
  place: { name: string; line: number; atEnd: boolean },
): RowBatch<string> & { used: number } {
  const {
    data: rows,
    errors,
    meta,
  }: Papa.ParseResult<string[]> = new Papa.Parser(dialect).parse(text, 0, !place.atEnd);
  const lines = [place.line];
  const hasQuotes = text.includes('"');
  const lineOf = (row: number): number => {
    if (!hasQuotes) return place.line + row;
    for (let known = lines.length - 1; known < row; known++) {
      lines.push(rows[known].reduce((line, cell) => line + countOf(dialect.newline, cell), lines[known] + 1));
    }
    return lines[row];
  };
  const broken = errors.find(({ row = 0 }) => row < rows.length);
  if (broken) {
    throw new QuoteError(
      `${placeIn(place.name, lineOf(broken.row ?? 0))} has a quoted cell that does not end where it should. ` +
        'Close the quote, and write a quote inside a cell as "".',
    );
  }
  for (const cells of rows) {
    const last = cells[cells.length - 1];
    if (last.endsWith("\r")) cells[cells.length - 1] = last.slice(0, -1);
  }
  const isBare = (): boolean => dialect.delimiter === "," && !NOT_BARE.test(text.slice(0, meta.cursor));
  return { rows, lineOf, isBare, used: meta.cursor };
}

/** The quick way through whole rows, where their quotes are simple. */
function scanBatch(
  text: string,
  dialect: Dialect,
  { line, scan }: { line: number; scan: Scan },
): (RowBatch & { used: number }) | undefined {
  const { delimiter, newline } = dialect;
  if (delimiter === scan.mark || !SEPARATORS.includes(delimiter)) return undefined;
  if (scan.only && (delimiter !== "," || (text.includes("\r") && /\r(?!\n|$)/.test(text)))) return undefined;
  const scanned = scanRows(text, dialect, scan);
  return scanned && { ...scanned, lineOf: (row) => line + row, used: text.lastIndexOf(newline) + 1 };
}

export async function* readCsv(
  source: Source,
  options: ReadOptions,
  scan?: Scan,
  onDialect?: (dialect: Dialect) => void,
): AsyncGenerator<RowBatch> {
  const { name } = source;
  let dialect: Dialect | undefined;
  let text = "";
  let line = 1;
  let enough = FIRST_BATCH_CHARACTERS;
  for await (const more of readText(source, options.encoding)) {
    const isEnough = text.length + more.length >= enough;
    // `join` copies into one flat string, which is quicker to scan.
    text = isEnough ? [text, more].join("") : text + more;
    if (!isEnough) continue;
    const found = dialect ?? findDialect(text, options.separator);
    text = withoutSpacesBeforeQuotes(text, found);
    const batch =
      (scan && scanBatch(text, found, { line, scan })) ??
      parseBatch(text, found, { name, line, atEnd: false });
    // A header alone, in a very wide file, is too little to tell the separator by.
    if (dialect || batch.rows.length >= DIALECT_ROWS || text.length > LIMITS.lineCharacters) {
      dialect = found;
      onDialect?.(dialect);
      line += countOf(dialect.newline, text, batch.used);
      text = text.slice(batch.used);
      checkLineLength(name, { text, line });
      checkSize(name, line - 2, 1);
      yield batch;
    }
    // A long row is parsed again only once its text has doubled.
    enough = 2 * text.length;
  }
  dialect ??= findDialect(text, options.separator);
  onDialect?.(dialect);
  yield parseBatch(withoutSpacesBeforeQuotes(text, dialect), dialect, { name, line, atEnd: true });
}

async function openSeparated(source: Source, options: ReadOptions): Promise<Grid> {
  const { name } = source;
  let separator: string | undefined;
  const onDialect = ({ delimiter }: Dialect): void => {
    separator = delimiter;
  };
  const grid = await openSheet({
    fileName: name,
    options,
    read: (scan) => withinRowLimit(source, readCsv(source, options, scan, onDialect)),
  });
  const lines = [...(grid.headerLine > 0 ? [grid.names] : []), ...grid.sample].map((cells) => cells.join(""));
  if (lines[0].includes("\0")) {
    throw new InputError(`${quote(name)} is not plain text. Check its ending, or try --encoding utf-16.`);
  }
  const left = SEPARATORS.slice(1).find((mark) => lines.every((line) => line.includes(mark)));
  if (left && !options.separator) {
    throw new InputError(
      `Every line of ${quote(name)} has ${quote(left)} inside a cell, so its separator is in doubt. Name it with --separator.`,
    );
  }
  if (grid.names.length === 1)
    grid.notes.push("Only one column was found. Check --separator and the file's ending.");
  return { ...grid, separator: grid.names.length > 1 ? separator : undefined };
}

/** Spaces are tried as the separator only if no other one splits the lines. */
export async function openCsv(source: Source, options: ReadOptions): Promise<Grid> {
  if (options.separator) return openSeparated(source, options);
  let grid: Grid;
  try {
    grid = await openSeparated(source, options);
  } catch (error) {
    // Quoted cells between spaces look like one cell with a quote out of place.
    const spaced = error instanceof QuoteError ? await openSpaced(source, options) : undefined;
    if (spaced) return spaced;
    throw error;
  }
  const named = grid.names.filter((name) => name.trim() !== "");
  const isSettled = named.length !== 1 || (options.against && isNeeded(options, named[0]));
  return (isSettled ? undefined : await openSpaced(source, options)) ?? grid;
}
