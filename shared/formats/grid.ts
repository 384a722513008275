import { InputError, quote } from "../core/errors.ts";
import { readCsv } from "./csv.ts";
import { findHeader, type Header, isBlank, type NumberedRow } from "./header.ts";
import type { ReadOptions, RowBatch, Source } from "./source.ts";

const SAMPLE_ROWS = 100;

/** A file's table as text: its header, and rows that each have a cell for every name. */
export interface Grid {
  header: Header;
  /** The first rows, which `batches` yields too. */
  sample: string[][];
  batches: AsyncIterable<RowBatch>;
}

function keepRows({ rows, lineOf }: RowBatch, keep: (cells: string[], row: number) => boolean): RowBatch {
  const kept = [...rows.keys()].filter((row) => keep(rows[row], row));
  return { rows: kept.map((row) => rows[row]), lineOf: (row) => lineOf(kept[row]) };
}

function withoutBlankRows(batch: RowBatch): RowBatch {
  return keepRows(batch, (cells) => !cells.every(isBlank));
}

function squareOff(batch: RowBatch, width: number, fileName: string): RowBatch {
  for (const [row, cells] of batch.rows.entries()) {
    if (cells.length === width) continue;
    if (cells.length < width || !cells.slice(width).every(isBlank)) {
      throw new InputError(
        `Line ${batch.lineOf(row)} of ${quote(fileName)} has ${cells.length} cell${cells.length > 1 ? "s" : ""}, ` +
          `but the header has ${width}. Mend that line, or check --separator and --header.`,
      );
    }
    cells.length = width;
  }
  return batch;
}

export async function openGrid(source: Source, options: ReadOptions): Promise<Grid> {
  const reader = readCsv(source, options);
  const opening: RowBatch[] = [];
  const firstRows: NumberedRow[] = [];
  const wanted = SAMPLE_ROWS + (options.header ?? 0);
  try {
    while (firstRows.length < wanted) {
      const { done, value } = await reader.next();
      if (done) break;
      const batch = withoutBlankRows(value);
      opening.push(batch);
      for (const [row, cells] of batch.rows.slice(0, wanted - firstRows.length).entries()) {
        firstRows.push({ cells, line: batch.lineOf(row) });
      }
    }
    const header = findHeader(firstRows, source.name, options.header);
    const notData = new Set(firstRows.filter(({ line }) => line <= header.line).map(({ cells }) => cells));
    const sample = firstRows.slice(notData.size).map(({ cells }) => cells);
    const width = header.names.length;

    async function* batches(): AsyncGenerator<RowBatch> {
      try {
        for (const batch of opening.splice(0)) {
          yield squareOff(
            keepRows(batch, (cells) => !notData.has(cells)),
            width,
            source.name,
          );
        }
        for await (const batch of reader) yield squareOff(withoutBlankRows(batch), width, source.name);
      } finally {
        await reader.return(undefined);
      }
    }
    return { header, sample, batches: batches() };
  } catch (error) {
    await reader.return(undefined);
    throw error;
  }
}
