// Sums gradients by bin. One bin of each number is left out, so a sparse row costs only its other values. The bins
// below that one are a run, and those above it another, from the top down: so a run's running total is one side of
// a split, and the rest of the node is the other. Four runs are interleaved as a block, and are swept together.

import { argmax, range, roundUp, sum } from "../../numeric/arrays.ts";
import type { Fold } from "../learner.ts";
import { workspaceFor } from "../learner.ts";
import type { Rows } from "../trees/splitter.ts";
import type { BinnedColumn } from "./bins.ts";

const LANES = 4;
/** A bin with this share of the rows is worth leaving out. Otherwise the middle one is, which evens the runs. */
const COMMON_SHARE = 1 / 8;
/** For the histograms of the leaves that wait to be split. */
const MOST_HELD_BINS = 1 << 23;

/** In the units of the tree's shares. */
export interface Sums {
  hessian: number;
  gradient: number;
}

interface Limits {
  lambda: number;
  alpha: number;
  /** The least hessian of a side. */
  least: number;
}

interface Run {
  /** Its column's position in the binned fold. */
  binned: number;
  length: number;
  /** It starts from the lowest bin. */
  rising: boolean;
  /** Its first bin's place in a histogram. The next is four further on. */
  start: number;
  /** Its place among the sweep's peaks. */
  lane: number;
}

/** A category's bins lie side by side. Bin 0, of the levels that are too rare, is left out. */
export interface LevelRange {
  binned: number;
  start: number;
  length: number;
}

function skippedBin({ sizes, bins }: BinnedColumn): number {
  const commonest = argmax(sizes);
  return sizes[commonest] >= COMMON_SHARE * bins.length ? commonest : sizes.length >> 1;
}

/** A category has none. They get their places for each fit. */
function runsOf(column: BinnedColumn, binned: number): Run[] {
  if (!column.cuts) return [];
  const skipped = skippedBin(column);
  return [skipped, column.sizes.length - 1 - skipped]
    .map((length, side) => ({ binned, length, rising: side === 0, start: 0, lane: 0 }))
    .filter(({ length }) => length > 0);
}

export class Histograms {
  readonly space;
  readonly columns: BinnedColumn[];
  /** How many can exist at once. */
  readonly held: number;
  /** The training rows and the validation rows. */
  readonly height: number;
  /** In the columns' order, which settles ties. */
  private runs: Run[] = [];
  categories: LevelRange[] = [];
  private readonly room: number;
  /** For each column: its runs, and where its bins start in `offsets`. */
  private readonly runsOf: Run[][];
  private readonly firstBins: number[] = [];
  /** Each bin's byte offset in a histogram, or 0 if it is left out. */
  private readonly offsets: Int32Array;
  private places = 0;
  private blocks = 0;
  private mask: Uint8Array = new Uint8Array(0);

  /** The arrays of the booster are kept here too, for the kernels' sake. */
  constructor(fold: Fold, columns: BinnedColumn[], wanted: { held: number; outputs: number }) {
    const { rows } = fold.train;
    const lengths = columns.map(({ sizes }) => sizes.length);
    const longest = lengths.reduce((most, length) => Math.max(most, length), 0);
    const longestRun = columns.reduce((most, { cuts }) => Math.max(most, cuts?.length ?? 0), 0);
    const stride = roundUp(rows + fold.validation.rows, LANES);
    this.columns = columns;
    this.height = stride;
    this.runsOf = columns.map(runsOf);
    this.offsets = new Int32Array(sum(lengths));
    for (let at = 0, first = 0; at < lengths.length; first += lengths[at++]) this.firstBins.push(first);
    this.room = roundUp(sum(lengths) + LANES * (longestRun + 2), LANES);
    this.held = Math.max(2, Math.min(wanted.held, Math.floor(MOST_HELD_BINS / this.room)));
    this.space = workspaceFor(fold)({
      values: [Float32Array, columns.length * stride],
      entries: [Int32Array, rows * roundUp(columns.length, LANES)],
      spans: [Int32Array, rows + 1],
      bins: [Int32Array, 2 * this.room * this.held],
      worths: [Float32Array, this.room],
      peaks: [Float32Array, 2 * columns.length + LANES],
      /** Those of a root, then those of each histogram. */
      blockLengths: [Int32Array, columns.length * (1 + this.held)],
      /** Each run's lane and column. */
      runKeys: [Int32Array, 4 * columns.length],
      allowed: [Uint8Array, fold.train.columns],
      sides: [Uint8Array, longest],
      shares: [Int32Array, 2 * roundUp(rows, LANES)],
      total: [Int32Array, 2],
      units: [Float64Array, 2],
      lists: [Int32Array, stride],
      scratch: [Int32Array, stride + LANES],
      weights: [Float32Array, stride],
      targets: [Float32Array, stride * wanted.outputs],
      scores: [Float32Array, stride * wanted.outputs],
      predicted: [Float32Array, stride * wanted.outputs],
    });
    for (const [at, { values }] of columns.entries()) this.space.values.set(values, at * stride);
  }

  /** Lays out the columns that a fit uses. */
  use(mask: Uint8Array): void {
    if (mask.length === this.mask.length && mask.every((kept, column) => kept === this.mask[column])) return;
    this.mask = mask.slice();
    const used = range(this.columns.length).filter((binned) => mask[this.columns[binned].column]);
    this.placeRuns(used);
    this.categories = Array.from(
      used.filter((binned) => !this.columns[binned].cuts),
      (binned) => {
        const { length } = this.columns[binned].sizes;
        this.places += length;
        return { binned, start: this.places - length, length };
      },
    );
    this.places = roundUp(this.places, LANES);
    this.listEntries(used);
  }

  /** The blocks that were too light to split in the `parent` histogram, unless that is -1, stay so. */
  fill(histogram: number, { start, count }: Rows, parent: number): void {
    const { kernels, bins, spans, shares, lists, blockLengths } = this.space;
    for (let block = 0; block < this.blocks; block++)
      blockLengths[(histogram + 1) * this.blocks + block] = blockLengths[(parent + 1) * this.blocks + block];
    bins.fill(0, this.startOf(histogram), this.startOf(histogram) + 2 * this.places);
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

  /**
   * The run with the best split among the `allowed` columns, and that split's last bin in it. The sums up to there are
   * left in `total`.
   */
  bestCut(
    histogram: number,
    { hessian, gradient }: Sums,
    { lambda, alpha, least }: Limits,
  ): { run: Run; step: number } | undefined {
    const { kernels, worths, peaks, blockLengths, runKeys, allowed, total } = this.space;
    kernels.sweepHistogram(
      worths.byteOffset + 4 * LANES,
      peaks.byteOffset,
      this.at(histogram) + 8 * LANES,
      blockLengths.byteOffset + 4 * (histogram + 1) * this.blocks,
      this.blocks,
      hessian,
      gradient,
      lambda,
      alpha,
      least,
    );
    const best = kernels.bestRun(peaks.byteOffset, runKeys.byteOffset, this.runs.length, allowed.byteOffset);
    if (best < 0) return undefined;
    const run = this.runs[best];
    const bins = this.at(histogram) + 8 * run.start;
    return {
      run,
      step: kernels.findPeak(total.byteOffset, bins, worths.byteOffset + 4 * run.start, peaks[run.lane]),
    };
  }

  /** A histogram's place in `bins`. */
  startOf(histogram: number): number {
    return 2 * histogram * this.room;
  }

  private at(histogram: number): number {
    return this.space.bins.byteOffset + 4 * this.startOf(histogram);
  }

  /** Runs of like lengths share a block. The first places of a histogram soak up the entries' padding. */
  private placeRuns(used: Int32Array): void {
    this.runs = [];
    for (const binned of used) this.runs.push(...this.runsOf[binned]);
    this.places = LANES;
    this.blocks = 0;
    let first = 0;
    for (const [lane, run] of this.runs.toSorted((a, b) => b.length - a.length).entries()) {
      if (lane % LANES === 0) {
        first = this.places;
        this.places += LANES * run.length;
        this.space.blockLengths[this.blocks++] = run.length;
      }
      run.start = first + (lane % LANES);
      run.lane = lane;
    }
    for (const [at, { lane, binned }] of this.runs.entries()) {
      this.space.runKeys[2 * at] = lane;
      this.space.runKeys[2 * at + 1] = this.columns[binned].column;
    }
  }

  /** Lists each row's bins by their byte offsets in a histogram. */
  private listEntries(used: Int32Array): void {
    const { entries, spans } = this.space;
    const { offsets, firstBins, columns } = this;
    for (const { binned, start, length, rising } of this.runs) {
      const last = columns[binned].sizes.length - 1;
      for (let step = 0; step < length; step++)
        offsets[firstBins[binned] + (rising ? step : last - step)] = 8 * (start + LANES * step);
    }
    for (const { binned, start, length } of this.categories)
      for (let level = 1; level < length; level++) offsets[firstBins[binned] + level] = 8 * (start + level);
    const bins = Array.from(used, (binned) => columns[binned].bins);
    const firsts = used.map((binned) => firstBins[binned]);
    let end = 0;
    for (let row = 0; row + 1 < spans.length; row++) {
      spans[row] = entries.byteOffset + 4 * end;
      for (let at = 0; at < bins.length; at++) {
        entries[end] = offsets[firsts[at] + bins[at][row]];
        end += +(entries[end] > 0);
      }
      for (; end % LANES !== 0; end++) entries[end] = 8 * (end % LANES);
    }
    spans[spans.length - 1] = entries.byteOffset + 4 * end;
  }
}
