// Text whose cells are separated by spaces: by any number of them, or in columns of fixed width.

import type { Grid, RowBatch } from "./grid.ts";
import { readLines } from "./lines.ts";
import { openSheet } from "./sheet.ts";
import type { ReadOptions, Source } from "./source.ts";

const SAMPLE_LINES = 100;
const TOKEN = /"((?:[^"\\]|""|\\.)*)"(?!\S)|\S+/g;

function tokensOf(text: string): string[] {
  return Array.from(text.matchAll(TOKEN), ([token, quoted]) => quoted?.replace(/["\\]"/g, '"') ?? token);
}

/** Where each column starts, in lines that are aligned. A gap counts only if a name follows it in the header. */
function columnStarts([header, ...body]: string[]): number[] {
  const filled: string[] = [];
  for (const line of [header, ...body]) for (const { index } of line.matchAll(/\S/g)) filled[index] = "x";
  const blocks = [
    ...Array.from(filled, (mark) => mark ?? " ")
      .join("")
      .matchAll(/x+/g),
  ];
  const isFilled = (line: string, { index, 0: { length } }: RegExpExecArray): boolean =>
    line.slice(index, index + length).trim() !== "";
  return blocks
    .filter(
      (block, at) => at === 0 || (isFilled(header, block) && body.some((line) => isFilled(line, block))),
    )
    .map(({ index }, at) => (at === 0 ? 0 : index));
}

/** How the sample's lines split into cells, if they do into two or more. */
function splitterFor(sample: string[]): ((line: string) => string[]) | undefined {
  const counts = sample.map((line) => tokensOf(line).length);
  const width = counts[counts.length - 1];
  // R's header has no name for the row names.
  const areEven = (from: number): boolean =>
    counts[from] > 1 && counts.slice(from + 1).every((count) => count === width);
  if (areEven(0) && [width, width - 1].includes(counts[0])) return tokensOf;
  const starts = sample.length > 1 ? columnStarts(sample) : [];
  if (starts.length > 1) {
    // A word that runs across a column's start shows that its line is not aligned.
    return (line) =>
      starts.some((start) => start > 0 && /\S\S/.test(line.slice(start - 1, start + 1)))
        ? tokensOf(line)
        : starts.map((start, at) => line.slice(start, starts[at + 1]).trim());
  }
  // The sample may start with a title, so its second half decides.
  return sample.length > 3 && areEven(sample.length >> 1) ? tokensOf : undefined;
}

/** `undefined` unless the file is such text. */
export async function openSpaced(source: Source, options: ReadOptions): Promise<Grid | undefined> {
  const sample: string[] = [];
  for await (const lines of readLines(source, options.encoding)) {
    for (const { untrimmed, line } of lines) if (line >= (options.header ?? 0)) sample.push(untrimmed);
    if (sample.length >= SAMPLE_LINES) break;
  }
  const isSeparated = /[,;|]/.test(sample[0]?.replace(/"[^"]*"/g, "") ?? ",");
  const split = !isSeparated ? splitterFor(sample.slice(0, SAMPLE_LINES)) : undefined;
  if (!split) return undefined;
  async function* read(): AsyncGenerator<RowBatch> {
    for await (const lines of readLines(source, options.encoding))
      yield {
        rows: lines.map(({ untrimmed }) => split?.(untrimmed) ?? []),
        lineOf: (row) => lines[row].line,
      };
  }
  return { ...(await openSheet({ fileName: source.name, options, read })), separator: " " };
}
