import { columnOf } from "../../table/matrix.ts";
import type { Fold } from "../learner.ts";

/** A column's rows from the least value to the greatest, and each row's rank among the distinct values. */
export interface RankedColumn {
  order: Uint32Array;
  ranks: Uint32Array;
  distinct: number;
}

export interface RankedFold extends Fold {
  /** A column after a column: the training rows, then the validation rows. */
  values: Float32Array;
  /** Of the training rows. */
  ranked: RankedColumn[];
}

function rankColumn(values: Float32Array): RankedColumn {
  // With the value in a word's high half and its row in the low half, the built-in sort does the work.
  const words = new BigUint64Array(values.length);
  const halves = new Uint32Array(words.buffer);
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  for (let row = 0; row < values.length; row++) {
    halves[2 * row] = row;
    halves[2 * row + 1] = bits[row] ^ ((bits[row] >> 31) | 0x80000000);
  }
  words.sort();
  const order = new Uint32Array(values.length);
  const ranks = new Uint32Array(values.length);
  let rank = 0;
  for (let place = 0; place < values.length; place++) {
    order[place] = halves[2 * place];
    if (place > 0 && values[order[place]] !== values[order[place - 1]]) rank++;
    ranks[order[place]] = rank;
  }
  return { order, ranks, distinct: rank + 1 };
}

/** Values are compared as 32-bit floats, as scikit-learn's and XGBoost's trees compare them. */
export function rankFold(fold: Fold): RankedFold {
  const { train, validation } = fold;
  const height = train.rows + validation.rows;
  const values = new Float32Array(train.columns * height);
  const ranked = Array.from({ length: train.columns }, (_, column) => {
    values.set(columnOf(train, column), column * height);
    values.set(columnOf(validation, column), column * height + train.rows);
    return rankColumn(values.subarray(column * height, column * height + train.rows));
  });
  return { ...fold, values, ranked };
}

/** Writes a column as `sweepSorted` in kernels/splits reads it. */
export function writeOrder({ order, ranks }: RankedColumn, output: Int32Array): void {
  for (let place = 0; place < order.length + (order.length & 1); place++) {
    const at = 2 * place - (place & 1);
    const endsTie = place + 1 < order.length && ranks[order[place + 1]] > ranks[order[place]];
    output[at] = 16 * (order[place] ?? order.length);
    output[at + 2] = endsTie ? ranks[order[place]] : -1;
  }
}
