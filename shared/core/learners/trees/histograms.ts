import { roundUp } from "../../numeric/arrays.ts";
import { workspaceFor } from "../learner.ts";
import { type BinnedColumn, binColumn, MOST_BINS } from "./bins.ts";
import type { RankedColumn, RankedFold } from "./ranks.ts";
import type { Rows } from "./splitter.ts";

/** A row's bins are added this many at a time. The first places of a histogram soak up the padding. */
const BLOCK = 4;
/** Keeps a side that holds only rounding from being split off. */
const LEAST_HESSIAN = 1e-9;

export interface Sums {
  hessian: number;
  gradient: number;
}

export type Regularisation = {
  lambda: number;
  minChildWeight: number;
};

/** Its sums are those of one side: the run of bins from `first` to `last`. */
export interface Split {
  column: number;
  /** Values below this go left. */
  cut: number;
  first: number;
  last: number;
  runsLeft: boolean;
}

/**
 * Sums gradients by bin, and finds the best split from them. Each column's usual bin is left out, so a row
 * costs only its other values. The bins below it are one run, and those above it another, from the top down:
 * so each run's running total is one side of a split, and the rest of the node is the other.
 */
export class Histograms {
  readonly space;
  private readonly ranked: RankedColumn[];
  /** Each column's bins without weights, kept from their first use. */
  private readonly plainBins: BinnedColumn[] = [];
  private readonly regularisation: Regularisation;
  private readonly room: number;
  private readonly height: number;
  /** By column, then by cut, which is the order that settles ties. */
  private splits: Split[] = [];
  private places = 0;

  /** `held` histograms exist at once. `outputs` sizes the scores, which are kept here for the kernels' sake. */
  constructor(
    { fold, values, ranked }: RankedFold,
    regularisation: Regularisation,
    { held, outputs }: { held: number; outputs: number },
  ) {
    const { train, validation } = fold;
    this.ranked = ranked;
    this.regularisation = regularisation;
    this.height = train.rows + validation.rows;
    this.room = ranked.reduce((places, { levels }) => places + Math.min(levels.length, MOST_BINS) + 1, BLOCK);
    this.space = workspaceFor(fold)({
      values: [Float32Array, values.length],
      entries: [Int32Array, train.rows * roundUp(train.columns, BLOCK)],
      spans: [Int32Array, train.rows + 1],
      /** (h, g) for each training row. */
      shares: [Float64Array, 2 * train.rows],
      bins: [Float64Array, 2 * this.room * held],
      guide: [Int32Array, 2 * this.room],
      lists: [Int32Array, this.height],
      scratch: [Int32Array, this.height],
      scores: [Float32Array, roundUp(this.height, BLOCK) * outputs],
      predicted: [Float32Array, roundUp(this.height, BLOCK) * outputs],
    });
    this.space.values.set(values);
  }

  /** Bins these columns for one fit. */
  reset(columns: Int32Array, weights: Float64Array | undefined): void {
    const { entries, spans } = this.space;
    const rows = spans.length - 1;
    this.splits = [];
    this.places = BLOCK;
    const binned = Array.from(columns, (column) => this.binsOf(column, weights));
    const offsets = binned.map((each, position) => this.place(columns[position], each));
    let end = 0;
    for (let row = 0; row < rows; row++) {
      spans[row] = entries.byteOffset + 4 * end;
      for (let position = 0; position < binned.length; position++) {
        entries[end] = offsets[position][binned[position].bins[row]];
        end += +(entries[end] > 0);
      }
      for (; end % BLOCK !== 0; end++) entries[end] = 16 * (end % BLOCK);
    }
    spans[rows] = entries.byteOffset + 4 * end;
  }

  fill(histogram: number, { start, count }: Rows): void {
    const { kernels, bins, spans, shares, lists } = this.space;
    const first = 2 * histogram * this.room;
    bins.fill(0, first, first + 2 * this.places);
    kernels.fillHistogram(
      this.at(histogram),
      spans.byteOffset,
      shares.byteOffset,
      lists.byteOffset + 4 * start,
      count,
    );
  }

  subtract(histogram: number, part: number): void {
    this.space.kernels.subtractHistogram(this.at(histogram), this.at(part), this.places);
  }

  bestSplit(histogram: number, { hessian, gradient }: Sums): Split | undefined {
    const { kernels, guide } = this.space;
    const { lambda, minChildWeight } = this.regularisation;
    const best = kernels.sweepHistogram(
      this.at(histogram) + 16 * BLOCK,
      guide.byteOffset + 8 * BLOCK,
      this.places - BLOCK,
      hessian,
      gradient,
      lambda,
      Math.max(minChildWeight, LEAST_HESSIAN * hessian),
    );
    return best < 0 ? undefined : this.splits[best];
  }

  /** The sums of the rows that a split sends left. */
  sumLeft(histogram: number, { first, last, runsLeft }: Split, node: Sums): Sums {
    const { bins } = this.space;
    let hessian = 0;
    let gradient = 0;
    for (let at = histogram * this.room + first; at <= histogram * this.room + last; at++) {
      hessian += bins[2 * at];
      gradient += bins[2 * at + 1];
    }
    return runsLeft
      ? { hessian, gradient }
      : { hessian: node.hessian - hessian, gradient: node.gradient - gradient };
  }

  /** Puts the rows that go left first, and returns their count. */
  partition({ start, count }: Rows, { column, cut }: Split): number {
    const { kernels, lists, values, scratch } = this.space;
    const rowsAt = lists.byteOffset + 4 * start;
    const valuesAt = values.byteOffset + 4 * column * this.height;
    return kernels.partition(rowsAt, count, valuesAt, cut, rowsAt, scratch.byteOffset);
  }

  private binsOf(column: number, weights: Float64Array | undefined): BinnedColumn {
    const ranked = this.ranked[column];
    if (weights) return binColumn(ranked, weights);
    this.plainBins[column] ??= binColumn(ranked, new Float64Array(ranked.order.length).fill(1));
    return this.plainBins[column];
  }

  /** Gives a column its two runs, each of an even length. Returns each bin's byte offset, or 0 for the usual. */
  private place(column: number, { cuts, usual }: BinnedColumn): Int32Array {
    const { guide } = this.space;
    const lower = this.places;
    const upper = lower + roundUp(usual, 2);
    this.places = upper + roundUp(cuts.length - usual, 2);
    guide.fill(-1, 2 * lower, 2 * this.places);
    for (const first of [lower, upper]) guide.fill(0, 2 * first + 2, 2 * first + 4);
    const offsets = new Int32Array(cuts.length + 1);
    for (const [index, cut] of cuts.entries()) {
      const runsLeft = index < usual;
      const last = runsLeft ? lower + index : upper + cuts.length - 1 - index;
      offsets[runsLeft ? index : index + 1] = 16 * last;
      guide[2 * last - (last & 1)] = this.splits.length;
      this.splits.push({ column, cut, first: runsLeft ? lower : upper, last, runsLeft });
    }
    return offsets;
  }

  private at(histogram: number): number {
    return this.space.bins.byteOffset + 16 * histogram * this.room;
  }
}
