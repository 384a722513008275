import { roundUp } from "../numeric/arrays.ts";
import { createWorkspace } from "../numeric/workspace.ts";
import { type Call, isCall, isInput, OPERATOR_NAMES, type Tree } from "./tree.ts";

/** As in the kernel `binErrors`. */
export const BINS = 64;
export const MOST_NODES = 255;

/** The kernels take this many rows at a step. */
const LANES = 16;
/** A program runs on this many rows at a time. */
const TILE_ROWS = 1024;
/** The operator, then an address and a kind for the output and for each of up to three operands. */
const INSTRUCTION_WORDS = 1 + 2 * 4;
const [CONSTANT, SCRATCH, COLUMN] = [0, 1, 2];
/** A logarithm or a root costs up to nine additions, so those of an input are cached, within these limits. */
const [MOST_KEPT_COLUMNS, MOST_KEPT_VALUES] = [64, 8_000_000];
const CODES = new Map(OPERATOR_NAMES.map((name, code) => [name, code]));

/** Writes one input's values for the rows at hand. */
export type InputReader<Input> = (input: Input, values: Float32Array) => void;

/** What an evaluator must have room for. */
export interface Capacity {
  rows: number;
  /** How many different inputs its trees will read between two loads; by default, all. */
  inputs?: number;
  /** Columns for a `Basis`. */
  basis?: number;
}

/** Weighted sums over the rows, of a tree's values less `centre`. */
export interface Moments {
  centre: number;
  sum: number;
  squares: number;
  /** The sum of the products with `targets`. It is not weighted. */
  products: number;
}

function createRoom({ rows, inputs, basis = 0 }: Capacity & { inputs: number }) {
  const height = roundUp(rows, LANES);
  const width = roundUp(basis, 4);
  return createWorkspace({
    program: [Int32Array, MOST_NODES * INSTRUCTION_WORDS],
    constants: [Float32Array, MOST_NODES * LANES],
    scratch: [Float32Array, MOST_NODES * TILE_ROWS],
    columns: [Float32Array, inputs * height],
    kept: [Float32Array, height * Math.min(MOST_KEPT_COLUMNS, Math.floor(MOST_KEPT_VALUES / height))],
    output: [Float32Array, height],
    weights: [Float32Array, height],
    targets: [Float32Array, height],
    weighted: [Float32Array, height],
    sums: [Float64Array, 3],
    bins: [Int32Array, height],
    binSums: [Float32Array, 8 * BINS],
    basis: [Float32Array, width * height],
    listed: [Int32Array, width],
    projections: [Float32Array, width],
  });
}

/** Computes trees on many rows at once. An input is read when a tree first needs it. */
export class Evaluator<Input = unknown> {
  readonly mostRows: number;
  /** `weights` and `targets` are the caller's to fill, for the sums below. `load` zeroes them. */
  readonly room: ReturnType<typeof createRoom>;
  /** The latest tree's value on each row. */
  values: Float32Array;
  /** The number of rows, padded to a multiple of `LANES`. */
  height = 0;
  private readonly inputs: Input[];
  /** Where each input's values are, or 0 before it is read. */
  private readonly addresses: Int32Array;
  /** Likewise for each input's logarithm and root. */
  private readonly keptAddresses: Int32Array;
  private keptValues = 0;
  /** Held as a method, so that TypeScript accepts an evaluator of any input as an `Evaluator<unknown>`. */
  private reader: { read(input: Input, values: Float32Array): void } = { read() {} };
  private inputsRead = 0;
  private instructions = 0;
  private constants = 0;

  constructor(inputs: Input[], capacity: Capacity) {
    this.inputs = inputs;
    this.mostRows = capacity.rows;
    this.room = createRoom({ ...capacity, inputs: capacity.inputs ?? inputs.length });
    this.values = this.room.output;
    this.addresses = new Int32Array(inputs.length);
    this.keptAddresses = new Int32Array(2 * inputs.length);
  }

  /** Moves on to other rows. */
  load(rows: number, read: InputReader<Input>): void {
    this.reader = { read };
    this.height = roundUp(rows, LANES);
    this.inputsRead = 0;
    this.addresses.fill(0);
    this.keptValues = 0;
    this.keptAddresses.fill(0);
    this.room.weights.fill(0);
    this.room.targets.fill(0);
    if (rows !== this.values.length) this.values = this.room.output.subarray(0, rows);
  }

  /** The result is `values`, which the next tree overwrites. */
  run(tree: Tree): Float32Array {
    const { program, output } = this.room;
    this.instructions = 0;
    this.constants = 0;
    const last = this.compile(isCall(tree) ? tree : { operator: "add", operands: [tree, 0] }, 0);
    this.place(last + 1, output.byteOffset, COLUMN);
    this.room.kernels.runProgram(program.byteOffset, this.instructions, this.height, TILE_ROWS);
    return this.values;
  }

  /** The sum of `targets` over the rows where the latest tree was above 0. */
  sumWhereTrue(): number {
    return this.room.kernels.sumWhereTrue(this.values.byteOffset, this.room.targets.byteOffset, this.height);
  }

  /** Subtracts `targets` from `values`. */
  subtractTargets(): void {
    const { byteOffset } = this.values;
    this.room.kernels.addScaled(byteOffset, byteOffset, -1, this.room.targets.byteOffset, this.height);
  }

  /**
   * Squashes the latest values about `middle` into `bins`. For each bin, `sums` gets the sum of its rows' `targets`,
   * and then that of their squares.
   */
  binTargets(middle: number, spread: number, sums: Float64Array): void {
    const { kernels, binSums, bins, output, targets } = this.room;
    kernels.binErrors(
      binSums.byteOffset,
      bins.byteOffset,
      output.byteOffset,
      targets.byteOffset,
      this.height,
      middle,
      spread,
    );
    for (let at = 0; at < 2 * BINS; at++) {
      const first = 4 * (at & ~1) + (at & 1);
      sums[at] = binSums[first] + binSums[first + 2] + binSums[first + 4] + binSums[first + 6];
    }
  }

  /** Also leaves the centred values times their weights in `weighted`. Any of the sums may have overflowed. */
  moments(centre: number): Moments {
    const { kernels, output, weights, targets, weighted, sums } = this.room;
    kernels.sumMoments(
      weighted.byteOffset,
      sums.byteOffset,
      output.byteOffset,
      centre,
      weights.byteOffset,
      targets.byteOffset,
      this.height,
    );
    return { centre, sum: sums[0], squares: sums[1], products: sums[2] };
  }

  /** Writes the instructions that leave a call's values in a tile of scratch, and returns where the last one is. */
  private compile({ operator, operands }: Call, tile: number): number {
    let free = tile;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (isCall(operand) && !this.keep(operand)) this.compile(operand, free++);
    }
    const start = INSTRUCTION_WORDS * this.instructions++;
    this.room.program[start] = CODES.get(operator) as number;
    this.place(start + 1, this.tileAt(tile), SCRATCH);
    free = tile;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      const word = start + 3 + 2 * at;
      if (typeof operand === "number") this.place(word, this.addConstant(operand), CONSTANT);
      else if (!isCall(operand))
        this.place(word, this.addresses[operand.input] || this.addInput(operand.input), COLUMN);
      else if (this.keep(operand)) this.place(word, this.keep(operand), COLUMN);
      else this.place(word, this.tileAt(free++), SCRATCH);
    }
    return start;
  }

  /** Where the call's values are kept, or 0 if they are not. The first program to need them fills them in. */
  private keep(call: Call): number {
    const operand = call.operands[0];
    if ((call.operator !== "log" && call.operator !== "sqrt") || !isInput(operand)) return 0;
    const { kept } = this.room;
    const slot = 2 * operand.input + Number(call.operator === "log");
    if (this.keptAddresses[slot] === 0 && this.keptValues + this.height <= kept.length) {
      this.keptAddresses[slot] = kept.byteOffset + 4 * this.keptValues;
      this.keptValues += this.height;
      this.place(this.compile(call, 0) + 1, this.keptAddresses[slot], COLUMN);
    }
    return this.keptAddresses[slot];
  }

  private place(word: number, address: number, kind: number): void {
    this.room.program[word] = address;
    this.room.program[word + 1] = kind;
  }

  private tileAt(tile: number): number {
    return this.room.scratch.byteOffset + 4 * TILE_ROWS * tile;
  }

  private addConstant(value: number): number {
    const { constants } = this.room;
    const start = LANES * this.constants++;
    for (let lane = 0; lane < LANES; lane++) constants[start + lane] = value;
    return constants.byteOffset + 4 * start;
  }

  private addInput(input: number): number {
    const start = this.height * this.inputsRead++;
    const values = this.room.columns.subarray(start, start + this.height);
    this.reader.read(this.inputs[input], values);
    // The padding has no weight, but values that earlier rows left in it could still overflow a sum.
    values.fill(values[0], this.values.length);
    this.addresses[input] = values.byteOffset;
    return values.byteOffset;
  }
}
