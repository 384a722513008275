import { formatCsv } from "./csv-writing.ts";
import type { OutputFormat } from "./file-names.ts";
import type { Output } from "./grid.ts";
import { EMPTY_TEXT } from "./grid.ts";

async function* writeCsv({ names, types, batches }: Output): AsyncGenerator<string> {
  const fromParquet = types.some((type) => type?.parquet);
  yield formatCsv([names]);
  for await (const rows of batches) {
    yield formatCsv(
      fromParquet ? rows.map((cells) => cells.map((cell) => (cell === EMPTY_TEXT ? "" : cell))) : rows,
    );
  }
}

export async function* writeTable(output: Output, format: OutputFormat): AsyncGenerator<string | Uint8Array> {
  if (format === "csv") yield* writeCsv(output);
  else if (format === "parquet") yield* (await import("./parquet/write.ts")).writeParquet(output);
  else yield await (await import("./xlsx/write.ts")).writeXlsx(output);
}
