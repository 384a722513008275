import { InputError, quote } from "../core/errors.ts";
import { readBytes } from "./bytes.ts";
import { placeIn } from "./file-names.ts";
import { type Cell, type RowBatch, rowsPerBatch } from "./grid.ts";
import { checkSize, LIMITS, overLimit } from "./limits.ts";
import type { Source } from "./source.ts";

const SCOUT_STRIDE = 64;

export interface Line {
  text: string;
  line: number;
}

/** Its message lacks a subject, which whoever knows the line supplies. */
export class LineError extends Error {}

export function countOf(character: string, text: string, end = text.length): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0 && at < end; at = text.indexOf(character, at + 1)) count++;
  return count;
}

export function atLine<Result>(fileName: string, line: () => number, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof LineError
      ? new InputError(`${placeIn(fileName, line())} ${error.message}`)
      : error;
  }
}

/** Counts line ends, a stride of the file at each step, and refuses too many. */
async function* scout(source: Source): AsyncGenerator<void> {
  let lines = 0;
  let pieces = 0;
  for await (const bytes of readBytes(source)) {
    lines += countOf("\n", Buffer.from(bytes).toString("latin1"));
    checkSize(source.name, lines - 1, 1);
    if (++pieces % SCOUT_STRIDE === 0) yield;
  }
}

/** Parsing up to the limit on rows takes long, so a count runs ahead of it once a file proves tall. */
export async function* withinRowLimit<Batch extends RowBatch>(
  source: Source,
  batches: AsyncIterable<Batch>,
): AsyncGenerator<Batch> {
  const ahead = scout(source);
  let rows = 0;
  try {
    for await (const batch of batches) {
      rows += batch.rows.length;
      if (rows > LIMITS.rows / 10) await ahead.next();
      yield batch;
    }
  } finally {
    await ahead.return(undefined);
  }
}

export async function* readText(source: Source, encoding = "utf-8"): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = (bytes?: Uint8Array): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw new InputError(
        `${quote(source.name)} is not ${encoding} text. Name its encoding with --encoding: ` +
          "files from Windows are often windows-1252 or utf-16.",
      );
    }
  };
  for await (const bytes of readBytes(source)) yield decode(bytes);
  yield decode();
}

export function checkLineLength(fileName: string, { text, line }: Line): void {
  if (text.length <= LIMITS.lineCharacters) return;
  throw overLimit(placeIn(fileName, line), LIMITS.lineCharacters, "characters", "Is a quote left open?");
}

/** The lines that are not blank, trimmed, some at a time. */
export async function* readLines(source: Source, encoding: string | undefined): AsyncGenerator<Line[]> {
  let rest = "";
  let line = 1;
  let afterReturn = false;
  const numbered = (texts: string[]): Line[] =>
    texts.map((text) => ({ text: text.trim(), line: line++ })).filter(({ text }) => text !== "");
  for await (const more of readText(source, encoding)) {
    const texts = more.slice(Number(afterReturn && more[0] === "\n")).split(/\r\n?|\n/);
    afterReturn = more.endsWith("\r");
    texts[0] = rest + texts[0];
    rest = texts.pop() as string;
    yield numbered(texts);
    checkLineLength(source.name, { text: rest, line });
    checkSize(source.name, line - 1, 1);
  }
  yield numbered([rest]);
}

/** A row for each line that `parse` gives one for. Batches are cut by cells, as a sparse line swells. */
export async function* parseLines(
  source: Source,
  { encoding, width }: { encoding: string | undefined; width: number },
  parse: (text: string, line: number) => Cell[] | undefined,
): AsyncGenerator<RowBatch> {
  const size = rowsPerBatch(width);
  for await (const some of readLines(source, encoding)) {
    for (let start = 0; start < some.length; start += size) {
      const rows: Cell[][] = [];
      const lines: number[] = [];
      for (const { text, line } of some.slice(start, start + size)) {
        const cells = atLine(
          source.name,
          () => line,
          () => parse(text, line),
        );
        if (!cells) continue;
        rows.push(cells);
        lines.push(line);
      }
      yield { rows, lineOf: (row) => lines[row] };
    }
  }
}
