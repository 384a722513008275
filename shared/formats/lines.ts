import { InputError } from "../core/errors.ts";
import { placeIn } from "./file-names.ts";
import type { Cell, RowBatch } from "./grid.ts";
import { rowsPerBatch } from "./grid.ts";
import { checkSize, LIMITS, overLimit } from "./limits.ts";
import type { Source } from "./source.ts";
import { readText } from "./text.ts";

export interface Line {
  text: string;
  untrimmed: string;
  line: number;
}

/** A fault in one line. Whoever catches it puts the line's place before the message, as in "Line 3 of … has …". */
export class LineError extends Error {}

function atLine<Result>(fileName: string, line: number, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof LineError ? new InputError(`${placeIn(fileName, line)} ${error.message}`) : error;
  }
}

export function checkLineLength(fileName: string, { text, line }: Pick<Line, "text" | "line">): void {
  if (text.length <= LIMITS.lineCharacters) return;
  throw overLimit(placeIn(fileName, line), LIMITS.lineCharacters, "characters", "Is a quote left open?");
}

/** The lines that are not blank, trimmed, some at a time. */
export async function* readLines(source: Source, encoding: string | undefined): AsyncGenerator<Line[]> {
  let rest = "";
  let line = 1;
  let afterReturn = false;
  const numbered = (texts: string[]): Line[] =>
    texts
      .map((text) => ({ text: text.trim(), untrimmed: text, line: line++ }))
      .filter(({ text }) => text !== "");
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

interface Splitting {
  encoding: string | undefined;
  /** Cuts the text into records, where those are not its lines. */
  split?: typeof readLines;
}

/** Shows `visit` each line, until it returns true. */
export async function visitLines(
  source: Source,
  { encoding, split = readLines }: Splitting,
  visit: (text: string, line: number) => boolean | undefined,
): Promise<void> {
  for await (const lines of split(source, encoding)) {
    for (const { text, line } of lines) if (atLine(source.name, line, () => visit(text, line))) return;
  }
}

/** A row for each line that `parse` gives one for. Batches are sized by cells, as a short sparse line makes a wide row. */
export async function* parseLines(
  source: Source,
  { encoding, split = readLines, width }: Splitting & { width: number },
  parse: (text: string, line: number) => Cell[] | undefined,
): AsyncGenerator<RowBatch> {
  const size = rowsPerBatch(width);
  for await (const some of split(source, encoding)) {
    for (let start = 0; start < some.length; start += size) {
      const rows: Cell[][] = [];
      const lines: number[] = [];
      for (const { text, line } of some.slice(start, start + size)) {
        const cells = atLine(source.name, line, () => parse(text, line));
        if (!cells) continue;
        rows.push(cells);
        lines.push(line);
      }
      yield { rows, lineOf: (row) => lines[row] };
    }
  }
}
