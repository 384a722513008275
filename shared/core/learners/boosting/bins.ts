import { gather, tally } from "../../numeric/arrays.ts";
import { originOf, shifted } from "../../numeric/origin.ts";
import { orderFloats } from "../../numeric/radix-sort.ts";
import { filledRows } from "../../table/dataset.ts";
import { columnOf } from "../../table/matrix.ts";
import type { Fold } from "../learner.ts";
import type { BoostingSettings } from "./settings.ts";

/** One way for trees to read a column. A number with blanks has two: with the blanks below all values, and above. */
export interface BinnedColumn {
  column: number;
  /** For the training rows, then the validation rows. A level is its code. */
  values: Float32Array;
  /** Each training row's bin. */
  bins: Int32Array;
  /** The training rows in each bin. */
  sizes: Int32Array;
  /** Of a number: values below a cut are in the bins before it. */
  cuts?: Float32Array;
  blanksRight?: boolean;
}

export interface BinnedFold {
  /** What was subtracted from each column, so that its values stay apart as 32-bit floats. */
  origins: Float64Array;
  columns: BinnedColumn[];
}

/** The places in `sorted` where bins begin, after the first. A value that could fill a bin has one to itself. */
function binStarts(sorted: Float32Array, { bins, minBinRows }: BoostingSettings): number[] {
  const sizes = new Int32Array(sorted.length);
  let values = 0;
  for (let at = 0; at < sorted.length; at++) {
    sizes[values]++;
    if (at + 1 === sorted.length || sorted[at + 1] !== sorted[at]) values++;
  }
  const common = values > bins ? sorted.length / bins : Infinity;
  let rowsLeft = values > bins ? sorted.length : 0;
  let binsLeft = bins;
  for (let value = 0; value < values; value++) {
    if (sizes[value] < common) continue;
    rowsLeft -= sizes[value];
    binsLeft--;
  }
  const starts: number[] = [];
  for (let value = 0, held = 0, passed = 0; value + 1 < values && starts.length + 1 < bins; value++) {
    passed += sizes[value];
    if (sizes[value] < common) held += sizes[value];
    const isFull = held >= minBinRows && held * Math.max(1, binsLeft) >= rowsLeft;
    if (!isFull && sizes[value] < common && sizes[value + 1] < common) continue;
    starts.push(passed);
    rowsLeft -= held;
    binsLeft -= +(held > 0);
    held = 0;
  }
  return starts;
}

function cutBetween(below: number, above: number, { asXgboost }: BoostingSettings): number {
  const middle = Math.fround(below / 2 + above / 2);
  return asXgboost || !(middle > below) ? above : middle;
}

function binNumbers(
  column: number,
  values: Float32Array,
  rows: number,
  settings: BoostingSettings,
): BinnedColumn[] {
  // A blank is below no cut, as infinity is.
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) values[row] = Infinity;
  const order = new Int32Array(rows);
  orderFloats(values.subarray(0, rows), order);
  const all = new Float32Array(rows);
  let filled = 0;
  for (let place = 0; place < rows; place++) {
    all[place] = values[order[place]];
    filled += +(all[place] < Infinity);
  }
  const starts = binStarts(all.subarray(0, filled), settings);
  const cuts = starts.map((start) => cutBetween(all[start - 1], all[start], settings));
  const hasBlanks = filled > 0 && filled < rows;
  const ends = [...starts, ...(hasBlanks ? [filled] : []), rows];
  const bins = new Int32Array(rows);
  for (let place = 0, bin = 0; place < rows; place++) {
    if (place === ends[bin]) bin++;
    bins[order[place]] = bin;
  }
  const sizes = Int32Array.from(ends, (end, bin) => end - (ends[bin - 1] ?? 0));
  const blanksRight = {
    column,
    values,
    bins,
    sizes,
    cuts: new Float32Array(hasBlanks ? [...cuts, Infinity] : cuts),
    blanksRight: true,
  };
  if (!hasBlanks) return [blanksRight];
  const leftBins = bins.map((bin) => (bin > cuts.length ? 0 : bin));
  const blanksLeft = {
    column,
    values: values.map((value) => (value === Infinity ? -Infinity : value)),
    bins: leftBins,
    sizes: tally(leftBins, cuts.length + 1),
    cuts: new Float32Array(cuts),
    blanksRight: false,
  };
  return [blanksRight, blanksLeft];
}

/** Bins depend on the rows' values alone, so every fit on the fold shares them. */
export function binFold({ train, validation, levelCounts }: Fold, settings: BoostingSettings): BinnedFold {
  const origins = new Float64Array(train.columns);
  const columns = Array.from(origins.keys()).flatMap((column): BinnedColumn[] => {
    const [known, fresh] = [columnOf(train, column), columnOf(validation, column)];
    const levels = levelCounts?.[column] ?? 0;
    const origin =
      levels > 0 ? 0 : originOf(known.includes(Number.NaN) ? gather(known, filledRows(known)) : known);
    const values = new Float32Array(known.length + fresh.length);
    origins[column] = origin;
    values.set(shifted(known, origin));
    values.set(shifted(fresh, origin), known.length);
    if (levels === 0) return binNumbers(column, values, known.length, settings);
    const bins = new Int32Array(known);
    return [{ column, values, bins, sizes: tally(bins, levels) }];
  });
  return { origins, columns };
}
