import { InputError, quote } from "../core/errors.ts";

export type OutputFormat = "csv" | "parquet" | "xlsx";
export type InputFormat = OutputFormat | "arff" | "libsvm" | "json";

const FORMATS = new Map<string, InputFormat>([
  ["parquet", "parquet"],
  ["pq", "parquet"],
  ["xlsx", "xlsx"],
  ["xlsm", "xlsx"],
  ["arff", "arff"],
  ["libsvm", "libsvm"],
  ["svm", "libsvm"],
  ["svmlight", "libsvm"],
  ["jsonl", "json"],
  ["ndjson", "json"],
  ["json", "json"],
]);
/** Not .txt, which is as likely to be a read-me. */
const SEPARATED = /^(csv|tsv|data?)$/;
const GZIP = /\.gz$/i;
const UNREADABLE = /^(xls|xlsb|ods|numbers|tar|tgz|7z|bz2|xz|zst|feather|arrow|pkl|sav|dta|rds|np[yz])$/;

function endingOf(name: string): string {
  return /\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? "";
}

export function isGzipped(name: string): boolean {
  return GZIP.test(name);
}

export function isZip(name: string): boolean {
  return endingOf(name) === "zip";
}

export function hasTableEnding(name: string): boolean {
  const ending = endingOf(name.replace(GZIP, ""));
  return FORMATS.has(ending) || SEPARATED.test(ending);
}

/** Any ending that names no other format is taken for separated text. */
export function inputFormatOf(name: string): InputFormat {
  const ending = endingOf(name.replace(GZIP, ""));
  if (UNREADABLE.test(ending)) {
    throw new InputError(
      `${quote(name)} is a .${ending} file, which cannot be read. Unpack it, or save it as CSV, xlsx or Parquet.`,
    );
  }
  return FORMATS.get(ending) ?? "csv";
}

export function outputFormatOf(name: string): OutputFormat {
  const ending = endingOf(name);
  if (ending === "csv" || ending === "parquet" || ending === "xlsx") return ending;
  throw new InputError(`${quote(name)} names no format to write. End it in .csv, .parquet or .xlsx.`);
}

/** The name of a job's output table. */
export function outputNameFor(sourceName: string): string {
  const format = inputFormatOf(sourceName);
  return `data.${format === "parquet" || format === "xlsx" ? format : "csv"}`;
}

/** The opening of a message about one line of a file, or one row where it has no lines. */
export function placeIn(name: string, line: number): string {
  return `${outputNameFor(name) === "data.csv" ? "Line" : "Row"} ${line} of ${quote(name)}`;
}

/** The opening of a message about one cell. */
export function cellIn(name: string, { line, text }: { line: number; text: string }, column: string): string {
  return `${placeIn(name, line)} has ${quote(text)} in column ${quote(column)}`;
}
