import { originOf, shifted } from "../../numeric/origin.ts";
import { orderFloats } from "../../numeric/radix-sort.ts";
import { columnOf } from "../../table/matrix.ts";
import type { Fold } from "../learner.ts";
import { asIndicator, type Indicator } from "./indicators.ts";

/** A column's rows from the least value to the greatest, and each row's rank among the distinct values. */
export interface RankedColumn {
  order: Int32Array;
  ranks: Int32Array;
  /** The distinct values, by rank. */
  levels: Float32Array;
}

interface FoldColumn {
  column: number;
  /** The training rows, then the validation rows. */
  values: Float32Array;
}

export interface RankedFold {
  fold: Fold;
  /** What was subtracted from each column, so that its values stay apart. */
  origins: Float64Array;
  /** Ranked among the training rows. */
  numbers: (FoldColumn & RankedColumn)[];
  indicators: (FoldColumn & Indicator)[];
}

/** `room` has three words for each row. */
function rankColumn(values: Float32Array, room: Int32Array): RankedColumn {
  const rows = values.length;
  const [order, ranks] = [room.subarray(0, rows), room.subarray(rows, 2 * rows)];
  const levels = new Float32Array(room.buffer, room.byteOffset + 8 * rows, rows);
  orderFloats(values, order);
  let rank = 0;
  for (let place = 0; place < values.length; place++) {
    if (place > 0 && values[order[place]] !== values[order[place - 1]]) rank++;
    ranks[order[place]] = rank;
    levels[rank] = values[order[place]];
  }
  return { order, ranks, levels: levels.subarray(0, rank + 1) };
}

/** Values are compared as 32-bit floats, as scikit-learn's and XGBoost's trees compare them. */
export function rankFold(fold: Fold): RankedFold {
  const { train, validation } = fold;
  const height = train.rows + validation.rows;
  const all = new Float32Array(train.columns * height);
  const room = new Int32Array(3 * train.values.length);
  const ranked: RankedFold = { fold, origins: new Float64Array(train.columns), numbers: [], indicators: [] };
  for (let column = 0; column < train.columns; column++) {
    const origin = originOf(columnOf(train, column));
    const values = all.subarray(column * height, (column + 1) * height);
    ranked.origins[column] = origin;
    values.set(shifted(columnOf(train, column), origin));
    values.set(shifted(columnOf(validation, column), origin), train.rows);
    const known = values.subarray(0, train.rows);
    const indicator = asIndicator(known);
    if (indicator) ranked.indicators.push({ column, values, ...indicator });
    else
      ranked.numbers.push({ column, values, ...rankColumn(known, room.subarray(3 * column * train.rows)) });
  }
  return ranked;
}

/** A second run has its own cost, so a value is skipped only if it has this share of the rows. */
const SKIPPED_SHARE = 1 / 8;

/** The places in a column's order where its commonest value starts and ends; or else the last place. */
function commonestRun({ order, ranks }: RankedColumn): [number, number] {
  let [start, end] = [0, 0];
  for (let place = 0, first = 0; place < order.length; place++) {
    if (ranks[order[place]] !== ranks[order[first]]) first = place;
    if (place + 1 - first >= end - start) {
      start = first;
      end = place + 1;
    }
  }
  return end - start >= SKIPPED_SHARE * order.length ? [start, end] : [order.length - 1, order.length];
}

/**
 * Writes a column as `sweepSorted` in kernels/splits reads it: the rows below its commonest value, upwards,
 * then those above, downwards. Returns the lengths of the two runs, which are padded to be even.
 */
export function writeOrder(column: RankedColumn, output: Int32Array): number[] {
  const { order, ranks } = column;
  const [start, end] = commonestRun(column);
  let written = 0;
  const writeRun = (first: number, step: number, length: number): number => {
    const padded = length + (length & 1);
    for (let index = 0, place = first; index < padded; index++, place += step, written++) {
      const at = 2 * written - (written & 1);
      const endsTie = index < length && ranks[order[place]] !== ranks[order[place + step]];
      output[at] = 16 * (index < length ? order[place] : order.length);
      output[at + 2] = endsTie ? Math.min(ranks[order[place]], ranks[order[place + step]]) : -1;
    }
    return padded;
  };
  return [writeRun(0, 1, start), writeRun(order.length - 1, -1, order.length - end)];
}
