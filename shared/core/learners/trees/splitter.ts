import { roundUp } from "../../numeric/arrays.ts";
import type { Kernels } from "../../numeric/compiled-kernels.ts";
import { workspaceFor } from "../learner.ts";
import { BITS_A_WORD, IndicatorBits } from "./indicators.ts";
import { type RankedFold, writeOrder } from "./ranks.ts";

// As in kernels/splits.
const LANES = 4;
const BINS_A_BLOCK = 1024;
const BINS_A_GROUP = 64;

/** A node is swept in sorted order if it has this share of the order's rows, while their shares fit the cache. */
const SORTED_SHARE = 0.4;
const LEAST_SORTED_ROWS = 32;
const MOST_SORTED_ROWS = 1 << 15;

/** A run of the splitter's row lists. */
export interface Rows {
  start: number;
  count: number;
}

export interface SplitterRoom {
  /** Nodes whose keys are held at once. */
  nodes: number;
  listedRows: number;
}

export interface Criterion {
  /** Numbers a bin. Two hold (Σw, Σw·y), unless the criterion is entropy; more hold a weight for each class. */
  binWidth: number;
  entropy: boolean;
}

/** Finds and applies the splits of one fold. Validation rows are numbered after the training rows. */
export class Splitter {
  readonly lists: Int32Array;
  /** The columns that `bestColumn` may choose from. */
  readonly columns: Int32Array;
  /** What each training row adds to a bin: two numbers, placed by `slots`. */
  readonly shares: Float64Array;
  readonly slots: Uint32Array;
  private readonly kernels: Kernels;
  private readonly keys: Float64Array;
  /** As `placeOf` in kernels/splits gives them. */
  private readonly places: Int32Array;
  /** By place. */
  private readonly levels: Float32Array[];
  private readonly bits: IndicatorBits;
  private readonly width: number;
  private readonly height: number;
  private readonly keysAt: number;
  private readonly listsAt: number;
  private readonly columnsAt: number;
  private readonly valuesAt: number;
  private readonly scratchAt: number;

  constructor(
    { fold, numbers, indicators }: RankedFold,
    { binWidth, entropy }: Criterion,
    room: SplitterRoom,
  ) {
    const { train, validation } = fold;
    this.width = train.columns;
    this.height = train.rows + validation.rows;

    const words = Math.ceil(indicators.length / BITS_A_WORD);
    const mostDistinct = numbers.reduce((most, { levels }) => Math.max(most, levels.length), 1);
    const sorts = binWidth === 2 && !entropy && train.rows <= MOST_SORTED_ROWS;
    const orderLength = sorts ? 2 * roundUp(train.rows + 1, 2) : 0;
    const binsALane = roundUp(mostDistinct, BINS_A_BLOCK);
    const binCount = LANES * binsALane;
    const space = workspaceFor(fold)({
      places: [Int32Array, this.width],
      ranks: [Uint32Array, train.rows * numbers.length],
      orders: [Int32Array, orderLength * numbers.length],
      words: [Int32Array, words * this.height],
      bitColumns: [Int32Array, indicators.length],
      wantedBits: [Int32Array, words],
      orderPlans: [Int32Array, 4 * this.width],
      spreadShares: [Float64Array, sorts ? 2 * (train.rows + 1) : 0],
      shares: [Float64Array, 2 * train.rows],
      slots: [Uint32Array, train.rows],
      bins: [Float64Array, binCount * binWidth],
      flags: [Uint8Array, binCount + binCount / BINS_A_GROUP],
      foundRanks: [Uint32Array, binsALane + 8],
      sums: [Float64Array, 2 * binWidth],
      rowScratch: [Uint32Array, 9 * (this.height + 1)],
      values: [Float32Array, numbers.length * this.height],
      columns: [Int32Array, this.width],
      lists: [Int32Array, room.listedRows],
      keys: [Float64Array, room.nodes * this.width],
    });
    for (const [place, each] of numbers.entries()) {
      const { column, values } = each;
      space.places[column] = place;
      space.values.set(values, place * this.height);
      for (let row = 0; row < train.rows; row++) space.ranks[row * numbers.length + place] = each.ranks[row];
      const [lower, upper] = sorts ? writeOrder(each, space.orders.subarray(place * orderLength)) : [0, 0];
      const start = space.orders.byteOffset + 4 * place * orderLength;
      const leastRows = sorts ? Math.max(LEAST_SORTED_ROWS, SORTED_SHARE * (lower + upper)) : train.rows + 1;
      space.orderPlans.set([leastRows, start, start + 8 * lower, start + 8 * (lower + upper)], 4 * column);
    }
    space.kernels.bindOrders(space.orderPlans.byteOffset, space.spreadShares.byteOffset);
    for (const [bit, { column }] of indicators.entries()) {
      space.places[column] = ~bit;
      space.bitColumns[bit] = column;
    }
    space.kernels.bindIndicators(
      space.places.byteOffset,
      space.bitColumns.byteOffset,
      space.words.byteOffset,
      words,
      this.height,
      space.wantedBits.byteOffset,
    );
    space.kernels.useEntropy(+entropy);
    space.kernels.bindSplits(
      space.ranks.byteOffset,
      numbers.length,
      space.shares.byteOffset,
      space.slots.byteOffset,
      space.bins.byteOffset,
      binWidth,
      binsALane,
      space.flags.byteOffset,
      space.foundRanks.byteOffset,
      space.sums.byteOffset,
      space.rowScratch.byteOffset,
      this.height + 1,
    );
    this.places = space.places;
    this.bits = new IndicatorBits(indicators, space, this.height);
    this.levels = numbers.map(({ levels }) => levels);
    this.kernels = space.kernels;
    this.shares = space.shares;
    this.slots = space.slots;
    this.columns = space.columns;
    this.lists = space.lists;
    this.keys = space.keys;
    this.valuesAt = space.values.byteOffset;
    this.scratchAt = space.rowScratch.byteOffset;
    this.keysAt = space.keys.byteOffset;
    this.listsAt = space.lists.byteOffset;
    this.columnsAt = space.columns.byteOffset;
  }

  /** Forgets what the key sets from `first` up to `end` know. */
  clearKeys(first: number, end: number): void {
    this.keys.fill(0, first * this.width, end * this.width);
  }

  /** Forgets what the first key set knows of one column. */
  clearKey(column: number): void {
    this.keys[column] = 0;
  }

  /** The best of the first `columnCount` columns, or -1. Each column's best split stays in `keySet`. */
  bestColumn(keySet: number, rows: Rows, columnCount: number, perfectGain: number): number {
    const rowsAt = this.listsAt + 4 * rows.start;
    return this.kernels.bestColumn(
      this.keySetAt(keySet),
      rowsAt,
      rows.count,
      this.columnsAt,
      columnCount,
      perfectGain,
    );
  }

  /** Values below this go left in the column's best split: it is just past halfway between the two sides. */
  cut(keySet: number, { start, count }: Rows, column: number): number {
    const place = this.places[column];
    if (place < 0) return this.bits.cuts[~place];
    const valuesAt = this.valuesAt + 4 * place * this.height;
    const bound = this.levels[place][this.kernels.lastLeftRank(this.keySetAt(keySet), column)];
    return this.kernels.cutAfter(this.listsAt + 4 * start, count, valuesAt, bound);
  }

  /** Lists the rows again from `destination`, in order, with those that go left first. Returns their count. */
  partition({ start, count }: Rows, column: number, cut: number, destination: number): number {
    const { kernels, height, scratchAt } = this;
    const place = this.places[column];
    const rowsAt = this.listsAt + 4 * start;
    const outputAt = this.listsAt + 4 * destination;
    return place < 0
      ? this.bits.partition(~place, rowsAt, count, outputAt, scratchAt)
      : kernels.partition(rowsAt, count, this.valuesAt + 4 * place * height, cut, outputAt, scratchAt);
  }

  private keySetAt(keySet: number): number {
    return this.keysAt + 8 * keySet * this.width;
  }
}
