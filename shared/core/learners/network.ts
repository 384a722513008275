import { dot, range, roundUp } from "../numeric/arrays.ts";
import type { Random } from "../numeric/random.ts";
import type { Matrix } from "../table/matrix.ts";
import { columnOf } from "../table/matrix.ts";
import { withinFloats } from "./float-range.ts";
import type { Fold } from "./learner.ts";
import { workspaceFor } from "./learner.ts";

// As in kernels/network.ts and kernels/floats.ts.
const STRIP = 20;
const BLOCK = 4;

// The first lines of the weights. The inputs' lines follow, then the outputs', then the outputs' biases.
/** The hidden biases plus what the columns' usual values add. It is derived, never learnt. */
const USUAL_SUMS = 0;
const BIASES = 1;
const FIRST_INPUT = 2;

/** If more of the cells than this are unusual, it is quicker to multiply them all. */
const DENSE_SHARE = 0.5;

/** Each list of weights has one for each hidden unit. */
export interface Layers {
  hiddenBiases: Float32Array;
  inputWeights: Float32Array[];
  outputWeights: Float32Array[];
  outputBiases: Float32Array;
}

/** The rows' scores, an output after an output. */
export function scoreRows(layers: Layers, { rows, values }: Matrix): Float64Array {
  const { hiddenBiases, inputWeights, outputWeights, outputBiases } = layers;
  const scores = new Float64Array(outputWeights.length * rows);
  const hidden = new Float64Array(hiddenBiases.length);
  for (let row = 0; row < rows; row++) {
    hidden.set(hiddenBiases);
    for (let input = 0; input < inputWeights.length; input++) {
      const [weights, value] = [inputWeights[input], withinFloats(values[input * rows + row])];
      for (let unit = 0; unit < hidden.length; unit++) hidden[unit] += value * weights[unit];
    }
    for (let unit = 0; unit < hidden.length; unit++) hidden[unit] = Math.max(0, hidden[unit]);
    for (let output = 0; output < outputWeights.length; output++)
      scores[output * rows + row] = outputBiases[output] + dot(hidden, outputWeights[output]);
  }
  return scores;
}

export interface NetworkSize {
  units: number;
  mostOutputs: number;
  batchRows: number;
}

/** The value that most rows have, or else 0: Boyer and Moore's majority vote. */
function usualValue(values: Float64Array): number {
  let leader = 0;
  let lead = 0;
  for (const value of values) {
    if (lead === 0) leader = value;
    lead += value === leader ? 1 : -1;
  }
  return 2 * values.filter((value) => value === leader).length > values.length ? leader : 0;
}

/**
 * One layer of rectified units and a linear output layer, with their gradients. Indicators and counts mostly
 * hold one value, even when standardised, so a row is stored as its departures from the usual values, and
 * costs only those. Validation rows are numbered after the training rows.
 */
export class Network {
  readonly space;
  /** The distance between two outputs' scores. */
  readonly height: number;
  private readonly fold: Fold;
  private readonly units: number;
  /** The length of a line of weights. Units beyond `units` have no weights, and never gain any. */
  private readonly width: number;
  /** The room for the weights, which their gradients and Adam's two moments follow. */
  private readonly stride: number;
  private readonly usual: Float64Array;
  private readonly isDense: boolean;
  private inputs = 0;
  private outputs = 0;

  constructor(fold: Fold, { units, mostOutputs, batchRows }: NetworkSize) {
    const { train, validation } = fold;
    const rows = train.rows + validation.rows;
    this.fold = fold;
    this.units = units;
    this.width = roundUp(roundUp(units, STRIP), 2 * BLOCK);
    this.height = roundUp(batchRows, BLOCK);
    this.stride =
      (FIRST_INPUT + train.columns + BLOCK + mostOutputs) * this.width + roundUp(mostOutputs, BLOCK);
    this.usual = Float64Array.from(range(train.columns), (column) => usualValue(columnOf(train, column)));
    let entries = rows + 1;
    for (const matrix of [train, validation]) {
      for (const [column, usual] of this.usual.entries()) {
        for (const value of columnOf(matrix, column)) entries += +(value !== usual);
      }
    }
    const lines = roundUp(FIRST_INPUT + train.columns, BLOCK);
    this.isDense = entries > DENSE_SHARE * rows * lines;
    this.space = workspaceFor(fold)({
      entries: [Float32Array, this.isDense ? rows * lines : 2 * entries],
      /** A dense batch, as each of the two products reads it. */
      byRows: [Float32Array, this.isDense ? this.height * lines : 0],
      byLines: [Float32Array, this.isDense ? this.height * lines : 0],
      spans: [Int32Array, rows + 1],
      weights: [Float32Array, 4 * this.stride],
      usualInputs: [Float32Array, train.columns + BLOCK],
      counting: [Int32Array, Math.max(this.height, train.columns + BLOCK)],
      hidden: [Float32Array, this.height * this.width],
      /** The batch. Its scores become its errors in place. */
      rows: [Int32Array, this.height],
      scores: [Float32Array, this.height * mostOutputs],
    });
    this.space.counting.set(range(this.space.counting.length));
  }

  /** Starts afresh on these columns, from Glorot and Bengio's uniform weights. */
  reset(columns: Int32Array, outputs: number, random: Random): void {
    const { weights, usualInputs, hidden } = this.space;
    const { units, width } = this;
    const draw = (start: number, length: number, fans: number): void => {
      const bound = Math.sqrt(6 / fans);
      for (let at = start; at < start + length; at++) weights[at] = bound * (2 * random() - 1);
    };
    this.inputs = columns.length;
    this.outputs = outputs;
    weights.fill(0);
    hidden.fill(0);
    for (let line = BIASES; line < this.lineOf(outputs); line++) {
      draw(line * width, units, units + (line < this.lineOf(0) ? columns.length : outputs));
    }
    draw(this.lineOf(outputs) * width, outputs, units + outputs);
    usualInputs.fill(0).set([1, ...Array.from(columns, (column) => withinFloats(this.usual[column]))]);
    if (this.isDense) this.storeDenseRows(columns);
    else this.storeSparseRows(columns);
  }

  /** Scores the first `count` rows of the batch. */
  forward(count: number): void {
    const { kernels, weights, usualInputs, counting, hidden, scores } = this.space;
    const { width, height } = this;
    const countingAt = counting.byteOffset;
    const lines = roundUp(this.inputs + 1, BLOCK);
    kernels.sumScaledColumns(
      this.at(USUAL_SUMS),
      this.at(BIASES),
      width,
      countingAt,
      lines,
      usualInputs.byteOffset,
    );
    this.activate(count);
    for (let output = 0; output < this.outputs; output++) {
      const first = output * height;
      const bias = weights[this.lineOf(this.outputs) * width + output];
      const line = this.at(this.lineOf(output));
      kernels.dotFloatColumns(
        scores.byteOffset + 4 * first,
        hidden.byteOffset,
        width,
        countingAt,
        roundUp(count, BLOCK),
        line,
      );
      for (let at = first; at < first + count; at++) scores[at] += bias;
    }
  }

  /** Takes the gradient, once the scores have been replaced by the loss's derivatives. */
  backward(count: number): void {
    const { kernels, weights, usualInputs, counting, hidden, scores } = this.space;
    const { width, height, outputs } = this;
    const toGradient = 4 * this.stride;
    for (let output = 0; output < outputs; output++) {
      const first = output * height;
      scores.fill(0, first + count, first + height);
      let total = 0;
      for (let at = first; at < first + count; at++) total += scores[at];
      weights[this.stride + this.lineOf(outputs) * width + output] = total;
      const line = this.at(this.lineOf(output)) + toGradient;
      kernels.sumScaledColumns(
        line,
        hidden.byteOffset,
        width,
        counting.byteOffset,
        roundUp(count, BLOCK),
        scores.byteOffset + 4 * first,
      );
    }
    kernels.sendErrorsBack(
      hidden.byteOffset,
      width,
      count,
      this.at(this.lineOf(0)),
      scores.byteOffset,
      height,
      outputs,
    );
    this.addGradients(count);
    for (let input = 0; input <= this.inputs; input++) {
      const line = this.at(BIASES + input) + toGradient;
      kernels.addScaled(line, line, usualInputs[input], this.at(USUAL_SUMS) + toGradient, width);
    }
    weights.fill(0, this.stride, this.stride + width);
  }

  /** Copies of the weights, as the layers' own. */
  layers(): Layers {
    const { units, width, inputs, outputs } = this;
    const line = (at: number, length = units): Float32Array =>
      this.space.weights.slice(at * width, at * width + length);
    return {
      hiddenBiases: line(BIASES),
      inputWeights: Array.from(range(inputs), (input) => line(FIRST_INPUT + input)),
      outputWeights: Array.from(range(outputs), (output) => line(this.lineOf(output))),
      outputBiases: line(this.lineOf(outputs), outputs),
    };
  }

  /** The sum of the squared weights, without the biases. */
  squares(): number {
    const first = this.at(FIRST_INPUT);
    return this.space.kernels.dotFloats(first, first, (this.inputs + this.outputs) * this.width);
  }

  /** `decay` times each weight, though no bias, is added to its gradient first. */
  step(rate: number, decay: number): void {
    const { stepAdam } = this.space.kernels;
    const { width, stride, outputs } = this;
    stepAdam(this.at(BIASES), width, stride, 0, rate);
    stepAdam(this.at(FIRST_INPUT), (this.inputs + outputs) * width, stride, decay, rate);
    stepAdam(this.at(this.lineOf(outputs)), roundUp(outputs, BLOCK), stride, 0, rate);
  }

  private get denseLines(): number {
    return roundUp(FIRST_INPUT + this.inputs, BLOCK);
  }

  private activate(count: number): void {
    const { kernels, weights, hidden, entries, spans, rows, byRows, byLines } = this.space;
    const layer = [hidden.byteOffset, weights.byteOffset, this.width] as const;
    if (!this.isDense) return void kernels.activate(...layer, spans.byteOffset, rows.byteOffset, count);
    kernels.packBatch(
      byRows.byteOffset,
      byLines.byteOffset,
      entries.byteOffset,
      this.denseLines,
      rows.byteOffset,
      count,
    );
    kernels.activateDense(...layer, byRows.byteOffset, this.denseLines, count);
  }

  private addGradients(count: number): void {
    const { kernels, weights, hidden, spans, rows, byLines } = this.space;
    const layer = [weights.byteOffset + 4 * this.stride, hidden.byteOffset, this.width] as const;
    if (this.isDense) kernels.addDenseGradients(...layer, byLines.byteOffset, this.denseLines, count);
    else kernels.addGradients(...layer, spans.byteOffset, rows.byteOffset, count);
  }

  private lineOf(output: number): number {
    return FIRST_INPUT + this.inputs + output;
  }

  private at(line: number): number {
    return this.space.weights.byteOffset + 4 * line * this.width;
  }

  /** A row has a factor for each of the first lines of the weights. */
  private storeDenseRows(columns: Int32Array): void {
    const { entries, byRows } = this.space;
    const { denseLines } = this;
    let first = 0;
    entries.fill(0);
    byRows.fill(0);
    for (const { rows, values } of [this.fold.train, this.fold.validation]) {
      for (let row = 0; row < rows; row++, first += denseLines) {
        entries[first + USUAL_SUMS] = 1;
        for (let input = 0; input < columns.length; input++)
          entries[first + FIRST_INPUT + input] = withinFloats(
            values[columns[input] * rows + row] - this.usual[columns[input]],
          );
      }
    }
  }

  private storeSparseRows(columns: Int32Array): void {
    const { entries, spans } = this.space;
    const offsets = new Int32Array(entries.buffer, entries.byteOffset, entries.length);
    let end = 0;
    let stored = 0;
    for (const { rows, values } of [this.fold.train, this.fold.validation]) {
      for (let row = 0; row < rows; row++) {
        spans[stored++] = entries.byteOffset + 4 * end;
        offsets[end++] = USUAL_SUMS;
        entries[end++] = 1;
        for (let input = 0; input < columns.length; input++) {
          const departure = values[columns[input] * rows + row] - this.usual[columns[input]];
          if (departure === 0) continue;
          offsets[end++] = 4 * (FIRST_INPUT + input) * this.width;
          entries[end++] = withinFloats(departure);
        }
      }
    }
    spans[stored] = entries.byteOffset + 4 * end;
  }
}
