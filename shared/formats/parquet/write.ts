import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import { InputError, quote } from "../../core/errors.ts";
import type { ColumnType, Output } from "../grid.ts";
import { type Codec, codecFor, GENERAL_CODECS, GROUP_CELLS, TEXTS } from "./codecs.ts";

/** hyparquet-writer depends on another release of hyparquet, whose types differ from ours. */
type Element = ParquetWriter["schema"][number];

function candidatesFor(type: ColumnType | undefined): Codec[] {
  const general = type?.kind === "category" || type?.kind === "text" ? [TEXTS] : GENERAL_CODECS;
  return type?.parquet ? [codecFor(type.parquet), ...general] : general;
}

/** Those of the codecs that can hold the column's cells in these rows. */
function narrow(codecs: Codec[], rows: string[][], column: number): Codec[] {
  return codecs.filter(
    (codec) =>
      codec === TEXTS ||
      rows.every(({ [column]: text }) => text === "" || codec.fromText(text) !== undefined),
  );
}

/** A column's type is known only after the last row, so all rows are first held in buffers outside the heap. */
async function spool({ types, batches }: Output): Promise<{ codecs: Codec[]; packs: Buffer[] }> {
  let candidates = types.map(candidatesFor);
  const packs: Buffer[] = [];
  for await (const rows of batches) {
    candidates = candidates.map((codecs, column) => narrow(codecs, rows, column));
    packs.push(Buffer.from(JSON.stringify(rows)));
  }
  return { codecs: candidates.map(([first]) => first), packs };
}

export async function* writeParquet(output: Output): AsyncGenerator<Uint8Array> {
  const { codecs, packs } = await spool(output);
  let unnamed = 0;
  const names = output.names.map((name) => name || `__index_level_${unnamed++}__`);
  const repeated =
    new Set(names).size < names.length && names.find((name, column) => names.indexOf(name) < column);
  if (repeated)
    throw new InputError(
      `Parquet cannot hold two columns named ${quote(repeated)}. Rename one, or write CSV.`,
    );
  const elements = codecs.map(
    ({ element }, column) =>
      ({
        ...element,
        name: names[column],
        repetition_type: "OPTIONAL",
      }) as Element,
  );
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({
    writer,
    schema: [{ name: "root", num_children: names.length }, ...elements],
  });
  const drain = (): Uint8Array => {
    const bytes = new Uint8Array(writer.getBuffer());
    writer.index = 0;
    return bytes;
  };
  while (packs.length > 0) {
    const columnData = names.map((name) => ({ name, data: [] as unknown[] }));
    for (let cells = 0; packs.length > 0 && cells < GROUP_CELLS;) {
      const rows: string[][] = JSON.parse(String(packs.shift()));
      for (const [column, { data }] of columnData.entries()) {
        for (const { [column]: text } of rows) data.push(text === "" ? null : codecs[column].fromText(text));
      }
      cells += rows.length * names.length;
    }
    await parquet.write({ columnData, rowGroupSize: GROUP_CELLS });
    yield drain();
  }
  await parquet.finish();
  yield drain();
}
