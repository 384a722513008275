import {
  type DecodedArray,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type RowGroup,
  type SchemaElement,
  type SchemaTree,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { InputError, quote } from "../../core/errors.ts";
import { damaged, readWhole } from "../bytes.ts";
import { type Cell, type Grid, type RowBatch, rowsPerBatch } from "../grid.ts";
import { checkSize, LIMITS, overLimit } from "../limits.ts";
import type { ReadOptions, Source, TableSize } from "../source.ts";
import { isNeeded } from "../source.ts";
import { type Codec, codecFor, GROUP_CELLS, TEXTS } from "./codecs.ts";

const COLUMNS_AT_ONCE = 100;
/** Measured bytes for a cell: in the row group being read, while it waits to be written, and in the group being written. */
const BYTES_A_CELL = { decoded: 24, spooled: 24, encoded: 100 };

interface ParquetFile {
  name: string;
  file: { byteLength: number; slice(start: number, end?: number): ArrayBuffer };
  metadata: FileMetaData;
}

const isNested = ({ children, element }: SchemaTree): boolean =>
  children.length > 0 || element.repetition_type === "REPEATED";

const elementsOf = ({ element, children }: SchemaTree): SchemaElement[] => [
  element,
  ...children.flatMap(elementsOf),
];

/** A nested column that is only carried through is written as JSON. */
const NESTED: Codec = {
  ...TEXTS,
  toCell: (value: unknown) =>
    JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part)),
};

function checkReadable({ name, metadata }: ParquetFile, options: ReadOptions): void {
  const { children } = parquetSchema(metadata);
  checkSize(name, Number(metadata.num_rows), children.length);
  const nested = children.find((column) => isNested(column) && isNeeded(options, column.element.name));
  if (nested) {
    throw new InputError(
      `Column ${quote(nested.element.name)} of ${quote(name)} is nested: a list, map or struct. Flatten it, or remove it.`,
    );
  }
  for (const { columns } of metadata.row_groups) {
    const size = columns.reduce(
      (total, chunk) => total + Number(chunk.meta_data?.total_uncompressed_size),
      0,
    );
    if (size > LIMITS.rowGroupBytes) {
      const subject = `A row group of ${quote(name)}`;
      throw overLimit(subject, LIMITS.rowGroupBytes, "unpacked bytes", "Write it with smaller row groups.");
    }
  }
}

function sizeOf(
  { num_rows: rows, row_groups: groups }: FileMetaData,
  columns: number,
  bytes: number,
): TableSize {
  const cells = Number(rows) * columns;
  const decoded = columns * groups.reduce((most, group) => Math.max(most, Number(group.num_rows)), 0);
  const written = BYTES_A_CELL.spooled * cells + BYTES_A_CELL.encoded * Math.min(cells, GROUP_CELLS);
  return { cells, heldBytes: 2 * bytes + BYTES_A_CELL.decoded * decoded + written };
}

/** Each column's pages for one row group, in order. */
async function readGroup({ file, metadata }: ParquetFile, group: RowGroup): Promise<DecodedArray[][]> {
  const { element: root, children } = parquetSchema(metadata);
  const chunks = Map.groupBy(group.columns, (chunk) => chunk.meta_data?.path_in_schema[0]);
  const pages = new Map(children.map(({ element: { name } }): [string, DecodedArray[]] => [name, []]));
  // The library's time grows with the square of a schema's width, so it is shown narrow files.
  for (let first = 0; first < children.length; first += COLUMNS_AT_ONCE) {
    const some = children.slice(first, first + COLUMNS_AT_ONCE);
    const columns = some.flatMap(({ element }) => chunks.get(element.name) ?? []);
    await parquetRead({
      file,
      metadata: {
        ...metadata,
        schema: [{ ...root, num_children: some.length }, ...some.flatMap(elementsOf)],
        row_groups: [{ ...group, columns }],
        num_rows: group.num_rows,
      },
      compressors,
      utf8: false,
      parsers: { timestampFromNanoseconds: (nanoseconds) => nanoseconds },
      onChunk: ({ columnName, columnData }) => pages.get(columnName)?.push(columnData),
    });
  }
  return [...pages.values()];
}

/** Hands out a column's cells in order, across its pages. */
function cursorOver(pages: DecodedArray[], { toCell }: Codec): () => Cell {
  let [page, at] = [0, 0];
  return () => {
    while (at === pages[page].length) [page, at] = [page + 1, 0];
    const value = pages[page][at++];
    return value === null || value === undefined ? "" : toCell(value as never);
  };
}

async function* readRows(parquet: ParquetFile, codecs: Codec[]): AsyncGenerator<RowBatch> {
  const size = rowsPerBatch(codecs.length);
  let groupStart = 0;
  try {
    for (const group of parquet.metadata.row_groups) {
      const groupEnd = groupStart + Number(group.num_rows);
      const pages = await readGroup(parquet, group);
      const cursors = codecs.map((codec, column) => cursorOver(pages[column], codec));
      for (let start = groupStart; start < groupEnd; start += size) {
        const rows = Array.from({ length: Math.min(size, groupEnd - start) }, () =>
          cursors.map((next) => next()),
        );
        yield { rows, lineOf: (row) => start + row + 1 };
      }
      groupStart = groupEnd;
    }
  } catch (error) {
    throw damaged(parquet.name, "Parquet", error);
  }
}

export async function openParquet(source: Source, options: ReadOptions): Promise<Grid> {
  const { name } = source;
  const bytes = await readWhole(source);
  const file: ParquetFile["file"] = {
    byteLength: bytes.length,
    slice: (start, end) => new Uint8Array(bytes.subarray(start, end)).buffer,
  };
  try {
    const metadata = await parquetMetadataAsync(file);
    checkReadable({ name, file, metadata }, options);
    const { element: root, children } = parquetSchema(metadata);
    const elements = children.map(({ element }) => element);
    const codecs = children.map((column) => (isNested(column) ? NESTED : codecFor(column.element)));
    const stored = children.flatMap((column, at) =>
      codecs[at].raw
        ? { ...column.element, converted_type: undefined, logical_type: undefined }
        : elementsOf(column),
    );
    return {
      names: elements.map((element) => element.name),
      types: elements.map((parquet, column) => ({
        kind: codecs[column].kind,
        parquet: codecs[column] === NESTED ? undefined : parquet,
      })),
      decimal: ".",
      size: sizeOf(metadata, children.length, bytes.length),
      notes: [],
      batches: () => readRows({ name, file, metadata: { ...metadata, schema: [root, ...stored] } }, codecs),
    };
  } catch (error) {
    throw damaged(name, "Parquet", error);
  }
}
