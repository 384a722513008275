import { InputError, quote } from "../core/errors.ts";
import { booleanText, type Cell, type ColumnType, type Grid } from "./grid.ts";
import { readItems } from "./json-array.ts";
import { checkSize } from "./limits.ts";
import { LineError, parseLines, readLines, visitLines } from "./lines.ts";
import type { ReadOptions, Source } from "./source.ts";
import { isNeeded } from "./source.ts";
import { readText } from "./text.ts";

const MAY_LOSE_VALUES = /[:\s-]\d{16}|NaN|Infinity/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:\d[\d.eE+-]*|Infinity)|NaN/g;

/** JSON.parse would round a long integer, and refuse the NaN and Infinity that Python writes. */
function protect(token: string): string {
  if (token === "NaN") return "null";
  return /^-?(\d{16,}|Infinity)$/.test(token) ? `"${token}"` : token;
}

function parseRecord(text: string): Record<string, unknown> {
  try {
    if (text[0] === "{") return JSON.parse(MAY_LOSE_VALUES.test(text) ? text.replace(TOKEN, protect) : text);
  } catch {
    // The message below serves for this too.
  }
  throw new LineError(
    'is not one JSON object. Write one record a line, such as {"age": 31}, with no comma after it.',
  );
}

function toCell(value: unknown, key: string, options: ReadOptions): Cell {
  if (typeof value === "string" || typeof value === "number") return value;
  if (typeof value === "boolean") return booleanText(value);
  if (value === null) return "";
  if (!isNeeded(options, key)) return JSON.stringify(value);
  throw new LineError(`has a nested value in ${quote(key)}. Flatten it into columns, or remove it.`);
}

async function isArray(source: Source, encoding: string | undefined): Promise<boolean> {
  for await (const text of readText(source, encoding))
    if (text.trim() !== "") return text.trimStart()[0] === "[";
  return false;
}

/** JSON Lines, or one array of records. Any record may bring a new key, so the file is read once for the columns alone. */
export async function openJson(source: Source, options: ReadOptions): Promise<Grid> {
  const { encoding } = options;
  const split = (await isArray(source, encoding)) ? readItems : readLines;
  const positions = new Map<string, number>();
  const types: ColumnType[] = [];
  let rows = 0;
  await visitLines(source, { encoding, split }, (text) => {
    const record = parseRecord(text);
    for (const key in record) {
      if (!positions.has(key)) positions.set(key, types.push({ kind: "text" }) - 1);
      const value = record[key];
      if (value !== null && typeof value !== "string") types[positions.get(key) as number].kind = undefined;
    }
    checkSize(source.name, ++rows, types.length);
  });
  const width = types.length;
  if (width === 0) throw new InputError(`${quote(source.name)} is empty. It needs some records.`);
  const batches: Grid["batches"] = () =>
    parseLines(source, { encoding, split, width }, (text) => {
      const cells: Cell[] = Array(width).fill("");
      const record = parseRecord(text);
      for (const key in record) cells[positions.get(key) as number] = toCell(record[key], key, options);
      return cells;
    });
  return { names: [...positions.keys()], types, omitsBlanks: true, notes: [], batches };
}
