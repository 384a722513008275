import { InputError, quote } from "../core/errors.ts";
import type { Cell, Grid } from "./grid.ts";
import { checkSize } from "./limits.ts";
import { LineError, parseLines, visitLines } from "./lines.ts";
import type { ReadOptions, Source } from "./source.ts";

const QUOTED = String.raw`'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"`;
const ATTRIBUTE = new RegExp(String.raw`^@attribute\s+(${QUOTED}|[^\s{]+(?=[\s{]))\s*(\S.*)$`, "is");
const VALUE = String.raw` *(${QUOTED}|(?![ '"])[^,\t%{}]*) *(,\t*|\t+|\}|%|$)`;
/** One item of a list, as its index if it has one, its value, and what ends it. */
const DENSE_ITEM = new RegExp(`()${VALUE}`, "sy");
const SPARSE_ITEM = new RegExp(String.raw`\s*(\d+)\s${VALUE}`, "sy");
const LIST_END = /^\s*(%|$)/;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

interface Attribute {
  name: string;
  kind: "number" | "category";
  levels?: Set<string>;
  /** What a sparse row means by leaving the attribute out. */
  zero: Cell;
}

function unquote(token: string): string {
  if (token[0] !== "'" && token[0] !== '"') return token;
  return token.slice(1, -1).replace(/\\(.)/gs, (_, character) => ESCAPES[character] ?? character);
}

/** The items of a line, or of a list in braces, with their quotes still on. */
function splitItems(text: string, item: RegExp): { index: string; token: string }[] {
  const braced = text[0] === "{";
  const items = [];
  item.lastIndex = Number(braced);
  for (let match = item.exec(text); match; match = item.exec(text)) {
    const [, index, token, end] = match;
    items.push({ index, token: token.trim() });
    if (end[0] === "," || end[0] === "\t") continue;
    if (braced ? end === "}" && LIST_END.test(text.slice(item.lastIndex)) : end !== "}") return items;
    break;
  }
  throw new LineError(
    "has a misplaced quote or brace, or a row weight. Repair the line; weights cannot be read.",
  );
}

function parseAttribute(text: string): Attribute {
  const [, token, type] = ATTRIBUTE.exec(text) ?? [];
  if (!type)
    throw new LineError("is not an ARFF declaration. Expected @relation, @attribute NAME TYPE or @data.");
  const name = unquote(token);
  if (/^(numeric|real|integer)\b/i.test(type)) return { name, kind: "number", zero: 0 };
  if (/^(string|date)\b/i.test(type)) return { name, kind: "category", zero: "" };
  if (type[0] !== "{") {
    throw new LineError(`gives ${quote(name)} the type ${quote(type)}. Use numeric, string, date or {a,b}.`);
  }
  const levels = splitItems(type, DENSE_ITEM).map((level) => unquote(level.token));
  return { name, kind: "category", levels: new Set(levels), zero: levels[0] };
}

function toCell(token: string, { name, levels }: Attribute): string {
  if (token === "?" || token === "") return "";
  const text = unquote(token);
  if (levels && !levels.has(text)) {
    throw new LineError(
      `has ${quote(text)} in column ${quote(name)}, whose @attribute does not list it. Repair either.`,
    );
  }
  return text;
}

function parseDenseRow(text: string, attributes: Attribute[]): Cell[] {
  const items = splitItems(text, DENSE_ITEM);
  if (items.length !== attributes.length) {
    throw new LineError(
      `has ${items.length} values, but there are ${attributes.length} attributes. Repair that line.`,
    );
  }
  return items.map(({ token }, column) => toCell(token, attributes[column]));
}

function parseSparseRow(text: string, attributes: Attribute[]): Cell[] {
  const cells = attributes.map(({ zero }) => zero);
  let previous = -1;
  for (const { index, token } of /^\{\s*\}\s*(%|$)/.test(text) ? [] : splitItems(text, SPARSE_ITEM)) {
    const column = Number(index);
    if (column <= previous || column >= cells.length) {
      throw new LineError(
        `has the index ${index}. Indices must rise, from 0 to at most ${cells.length - 1}.`,
      );
    }
    cells[column] = toCell(token, attributes[column]);
    previous = column;
  }
  return cells;
}

async function readHeader(
  source: Source,
  encoding: string | undefined,
): Promise<{ attributes: Attribute[]; end: number }> {
  const attributes: Attribute[] = [];
  let end = 0;
  await visitLines(source, { encoding }, (text, line) => {
    if (/^@data\b/i.test(text) && attributes.length > 0) end = line;
    else if (!/^(%|@relation\b)/i.test(text))
      checkSize(source.name, 0, attributes.push(parseAttribute(text)));
    return end > 0;
  });
  if (end > 0) return { attributes, end };
  throw new InputError(
    `${quote(source.name)} has no @data line. ARFF needs @attribute lines, @data and then rows.`,
  );
}

export async function openArff(source: Source, { encoding }: ReadOptions): Promise<Grid> {
  const { attributes, end } = await readHeader(source, encoding);
  return {
    names: attributes.map(({ name }) => name),
    types: attributes.map(({ kind }) => ({ kind })),
    decimal: ".",
    notes: [],
    batches: () =>
      parseLines(source, { encoding, width: attributes.length }, (text, line) => {
        if (line <= end || text[0] === "%") return undefined;
        return text[0] === "{" ? parseSparseRow(text, attributes) : parseDenseRow(text, attributes);
      }),
  };
}
