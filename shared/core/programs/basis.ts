import { range, roundUp } from "../numeric/arrays.ts";
import type { Evaluator } from "./evaluator.ts";

/** If less than this share of a tree's sum of squares is new to the basis, the new part is rounding error. */
const LEAST_OWN_SHARE = 1e-4;

/**
 * What a formula's terms can already express, as columns that are orthonormal under the evaluator's weights
 * (Gram–Schmidt). Every method is about the tree whose moments the evaluator took last.
 */
export class Basis {
  private readonly evaluator: Evaluator;
  private count = 0;

  constructor(evaluator: Evaluator) {
    this.evaluator = evaluator;
    evaluator.room.listed.set(range(evaluator.room.listed.length));
  }

  /** The part of the tree's centred sum of squares that the basis explains. */
  covered(): number {
    const { kernels, projections, basis, listed, weighted } = this.evaluator.room;
    kernels.dotFloatColumns(
      projections.byteOffset,
      basis.byteOffset,
      this.evaluator.height,
      listed.byteOffset,
      roundUp(this.count, 4),
      weighted.byteOffset,
    );
    let squares = 0;
    for (let at = 0; at < this.count; at++) squares += projections[at] * projections[at];
    return squares;
  }

  /** Adds what is new in the tree, and takes that direction out of the evaluator's targets. */
  add(mean: number, spread: number): void {
    const { room, values, height } = this.evaluator;
    const { kernels, projections, weights, targets } = room;
    const own = spread - this.covered();
    if (!(own > LEAST_OWN_SHARE * spread)) return;
    const scale = 1 / Math.sqrt(own);
    const column = this.columnAt(this.count).fill(0);
    for (let row = 0; row < values.length; row++) column[row] = scale * (values[row] - mean);
    for (let at = 0; at < this.count; at++) {
      const earlier = this.columnAt(at).byteOffset;
      kernels.addScaled(column.byteOffset, column.byteOffset, -scale * projections[at], earlier, height);
    }
    const along = kernels.dotFloats(column.byteOffset, targets.byteOffset, height);
    for (let row = 0; row < values.length; row++) targets[row] -= along * weights[row] * column[row];
    this.count++;
  }

  private columnAt(at: number): Float32Array {
    const { room, height } = this.evaluator;
    return room.basis.subarray(at * height, (at + 1) * height);
  }
}
