import type { RankedColumn } from "./ranks.ts";

export const MOST_BINS = 256;

export interface BinnedColumn {
  /** Each training row's bin. */
  bins: Uint8Array;
  /** The least value of each bin but the first. */
  cuts: number[];
  /** The bin with the most rows. */
  usual: number;
}

/** A bin for each value that carries weight, or, where there are too many, for each quantile by weight. */
export function binColumn({ order, ranks, levels }: RankedColumn, weights: Float64Array): BinnedColumn {
  let total = 0;
  let distinct = 0;
  for (let place = 0, rank = -1; place < order.length; place++) {
    const row = order[place];
    if (weights[row] === 0) continue;
    total += weights[row];
    distinct += +(ranks[row] !== rank);
    rank = ranks[row];
  }
  const quantilesAWeight = MOST_BINS / total;
  const binned: BinnedColumn = { bins: new Uint8Array(order.length), cuts: [], usual: 0 };
  let [passed, quantile, size, greatestSize] = [0, 0, 0, 0];
  for (let place = 0, rank = -1; place < order.length; place++) {
    const row = order[place];
    if (weights[row] === 0) continue;
    const reached = Math.min(MOST_BINS - 1, Math.floor(passed * quantilesAWeight));
    if (rank >= 0 && ranks[row] !== rank && (distinct <= MOST_BINS || reached > quantile)) {
      binned.cuts.push(levels[ranks[row]]);
      quantile = reached;
      size = 0;
    }
    rank = ranks[row];
    passed += weights[row];
    binned.bins[row] = binned.cuts.length;
    if (++size > greatestSize) [greatestSize, binned.usual] = [size, binned.cuts.length];
  }
  return binned;
}
