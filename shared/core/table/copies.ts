// Equal rows are copies, which must not be on both sides of a split, or natural repeats, which new rows will have
// too. Natural repeats come with near misses: rows that differ in one column. Copies do not.

import { mean, sum, tally } from "../numeric/arrays.ts";
import { scramble } from "../numeric/random.ts";
import type { Column } from "./table.ts";

/** Near misses are counted in this many columns. */
const MOST_COLUMNS_VARIED = 16;
/** A column in which nearly all rows agree says little of how often a near miss becomes a repeat. */
const GREATEST_AGREEMENT = 0.9;
/** Repeats count as copies once they are this many times what near misses explain. */
const EXCESS = 1.5;
/** Rows of whole numbers and categories that come this often on average are all that the table can hold. */
const SATURATED_REPEATS = 5;
/** Rows are compared each time that the columns hashed have grown this many times. Once all differ, the rest are spared. */
const LOOKS_APART = 4;
/** Cells' hashes add up modulo 2⁵², so that taking a column out again is exact. */
const MODULUS = 0x10_0000_0000_0000;

const number = new Float64Array(1);
const words = new Int32Array(number.buffer);

/** A number for each row. */
type Cells = Float64Array;

function hashOf(value: number, salt: number): number {
  number[0] = Number.isNaN(value) ? Infinity : value + 0;
  const first = scramble(words[0] ^ scramble(words[1] ^ salt));
  const second = scramble(words[1] + scramble(words[0] + first));
  return (first >>> 0) * (1 << 20) + (second >>> 12);
}

function addHashes(hashes: Float64Array, cells: Cells, salt: number, sign: number): void {
  for (let row = 0; row < hashes.length; row++) {
    // Zeros add nothing, so a sparse table is quick.
    if (cells[row] === 0) continue;
    const total = hashes[row] + sign * hashOf(cells[row], salt);
    hashes[row] = total < 0 ? total + MODULUS : total >= MODULUS ? total - MODULUS : total;
  }
}

/** For each row, the first with its key. */
function firstsOf(keys: Float64Array): Int32Array {
  const size = 1 << (33 - Math.clz32(keys.length));
  const slots = new Int32Array(size).fill(-1);
  const firsts = new Int32Array(keys.length);
  for (let row = 0; row < keys.length; row++) {
    let slot = keys[row] & (size - 1);
    while (slots[slot] >= 0 && keys[slots[slot]] !== keys[row]) slot = (slot + 1) & (size - 1);
    if (slots[slot] < 0) slots[slot] = row;
    firsts[row] = slots[slot];
  }
  return firsts;
}

function countRepeats(firsts: Int32Array): number {
  return firsts.reduce((count, first, row) => count + +(first < row), 0);
}

/** For each row, how many have its key. */
function crowdsOf(keys: Float64Array): Int32Array {
  const firsts = firstsOf(keys);
  const sizes = tally(firsts, keys.length);
  return firsts.map((first) => sizes[first]);
}

/** The repeats to expect, if this column's value were drawn apart from the others. */
function repeatsExplainedBy(cells: Cells, salt: number, hashes: Float64Array, crowds: Int32Array): number {
  const [own, others] = [new Float64Array(hashes.length), hashes.slice()];
  addHashes(own, cells, salt, 1);
  const agreement = (mean(crowdsOf(own)) - 1) / (hashes.length - 1);
  if (agreement > GREATEST_AGREEMENT) return 0;
  addHashes(others, cells, salt, -1);
  return crowdsOf(others).reduce((total, crowd, row) => {
    const twins = ((crowd - crowds[row]) * agreement) / (1 - agreement);
    return total + twins / (2 + twins);
  }, 0);
}

/** The rows' hashes, unless the first columns already tell them all apart. */
function hashRows(columns: (() => Cells)[], rows: number): Float64Array | undefined {
  const hashes = new Float64Array(rows);
  let nextLook = LOOKS_APART;
  for (const [at, cells] of columns.entries()) {
    addHashes(hashes, cells(), at, 1);
    if (at + 1 < Math.min(nextLook, columns.length)) continue;
    if (countRepeats(firstsOf(hashes)) === 0) return undefined;
    nextLook *= LOOKS_APART;
  }
  return hashes;
}

/** For each row, the first with the same features. It is absent if no row repeats. */
export function firstEqualRows(features: (() => Cells)[], rows: number): Int32Array | undefined {
  const hashes = hashRows(features, rows);
  return hashes && firstsOf(hashes);
}

/** Whether the rows that repeat, in both features and target, are too many to be natural. */
export function areCopies(features: (() => Cells)[], targets: Cells): boolean {
  const columns = [() => targets, ...features];
  const hashes = hashRows(columns, targets.length);
  if (!hashes) return false;
  const repeats = countRepeats(firstsOf(hashes));
  const saturated = SATURATED_REPEATS * (targets.length - repeats) <= targets.length;
  if (saturated && features.every((cells) => cells().every((value) => !(Math.abs(value % 1) > 0))))
    return false;
  const crowds = crowdsOf(hashes);
  const explained = Math.max(
    ...columns
      .slice(0, MOST_COLUMNS_VARIED)
      .map((cells, at) => repeatsExplainedBy(cells(), at, hashes, crowds)),
  );
  return repeats > EXCESS * explained + 2 * Math.sqrt(explained);
}

/** Each feature's cells in the rows of one table after another. Levels go by their text, so that the tables agree. */
export function cellsOfRows(...tables: { columns: Column[]; rows: Int32Array }[]): (() => Cells)[] {
  return tables[0].columns.map((_, feature) => () => {
    const cells = new Float64Array(sum(tables.map(({ rows }) => rows.length)));
    const known = new Map<string, number>();
    let filled = 0;
    for (const { columns, rows } of tables) {
      const column = columns[feature];
      if (column.type === "number") {
        const { values } = column;
        for (let at = 0; at < rows.length; at++) cells[filled++] = values[rows[at]];
      } else {
        const codes = column.levels.map((level) => known.getOrInsert(level, known.size));
        for (let at = 0; at < rows.length; at++) cells[filled++] = codes[column.codes[rows[at]]] ?? -1;
      }
    }
    return cells;
  });
}
