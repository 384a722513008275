import { gzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import writeWorkbook from "write-excel-file/node";
import { toCsv } from "./tables.js";

const namesOf = ([first]) => Object.keys(first);
const lines = (texts) => `${texts.join("\n")}\n`;

function arffOf(records) {
  const typeOf = (name) =>
    records.some((record) => typeof record[name] === "string")
      ? `{${[...new Set(records.map((record) => record[name]))]}}`
      : "numeric";
  return lines([
    "@relation planted",
    ...namesOf(records).map((name) => `@attribute ${name} ${typeOf(name)}`),
    "@data",
    ...records.map((record) => Object.values(record).map((cell) => cell ?? "?")),
  ]);
}

/** Planted records as a file of each format, by its name. */
export const SAVED_AS = {
  "in.tsv.gz": (records) => gzipSync(toCsv(records).replaceAll(",", "\t")),
  "in.jsonl": (records) => lines(records.map((record) => JSON.stringify(record))),
  "in.arff": arffOf,
  "in.libsvm": (records) =>
    lines(records.map(({ signal1, signal2, outcome }) => `${outcome.at(-1)} 1:${signal1} 3:${signal2}`)),
  "in.parquet": (records) =>
    Buffer.from(
      parquetWriteBuffer({
        columnData: namesOf(records).map((name) => ({ name, data: records.map((record) => record[name]) })),
      }),
    ),
  "in.xlsx": (records) => writeWorkbook([namesOf(records), ...records.map(Object.values)]).toBuffer(),
};
