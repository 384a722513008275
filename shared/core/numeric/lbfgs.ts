// Nocedal and Wright, Numerical Optimization (2006), algorithm 7.4.
import type { Kernels } from "./compiled-kernels.ts";

const PAIRS = 10;
/** Vectors of room that `Lbfgs` needs. */
export const LBFGS_VECTORS = 2 * PAIRS + 1;

/** Remembers the latest steps, and turns a gradient into a quasi-Newton step. Vectors are f32 addresses. */
export class Lbfgs {
  /** A vector of zeros, which the pairs follow. */
  readonly zeros: number;
  private readonly kernels: Kernels;
  private readonly length: number;
  private readonly curvatures: number[] = [];
  private readonly factors: number[] = [];
  private stored = 0;
  private scale = 1;

  constructor(kernels: Kernels, room: Float32Array, length: number) {
    room.fill(0, 0, length);
    this.kernels = kernels;
    this.zeros = room.byteOffset;
    this.length = length;
  }

  /** Where to write the latest change of position, before `remember`. */
  get step(): number {
    return this.stepAt(this.stored);
  }

  /** Where to write the change of gradient that came with it. */
  get change(): number {
    return this.changeAt(this.stored);
  }

  /** Returns false if rounding has swallowed the step, so that no more progress is possible. */
  remember(): boolean {
    const { kernels, length, step, change } = this;
    const curvature = kernels.dotFloats(step, change, length);
    this.scale = curvature / kernels.dotFloats(change, change, length);
    this.curvatures[this.stored++ % PAIRS] = curvature;
    return this.scale > 0 && this.scale < Infinity;
  }

  /** Multiplies a vector, in place, by the estimate of the inverse Hessian. */
  solve(vector: number): void {
    const { kernels, length, stored, curvatures, factors } = this;
    const oldest = Math.max(0, stored - PAIRS);
    for (let pair = stored - 1; pair >= oldest; pair--) {
      factors[pair % PAIRS] = kernels.dotFloats(this.stepAt(pair), vector, length) / curvatures[pair % PAIRS];
      kernels.addScaled(vector, vector, -factors[pair % PAIRS], this.changeAt(pair), length);
    }
    kernels.addScaled(vector, this.zeros, this.scale, vector, length);
    for (let pair = oldest; pair < stored; pair++) {
      const excess = kernels.dotFloats(this.changeAt(pair), vector, length) / curvatures[pair % PAIRS];
      kernels.addScaled(vector, vector, factors[pair % PAIRS] - excess, this.stepAt(pair), length);
    }
  }

  private stepAt(pair: number): number {
    return this.zeros + (4 + 8 * (pair % PAIRS)) * this.length;
  }

  private changeAt(pair: number): number {
    return this.stepAt(pair) + 4 * this.length;
  }
}

const FLAT_ENOUGH = 0.1;
const MOST_TRIALS = 30;

/** A length at which a convex function's slope is nearly 0, by secants. `slopeAt` is last called with it. */
export function searchLine(firstSlope: number, slopeAt: (length: number) => number): number {
  let low = 0;
  let lowSlope = firstSlope;
  let high = Infinity;
  let highSlope = 0;
  let length = 1;
  for (let trial = 1; ; trial++) {
    const slope = slopeAt(length);
    if (Math.abs(slope) <= -FLAT_ENOUGH * firstSlope || trial === MOST_TRIALS) return length;
    if (slope < 0 && high === Infinity) {
      const ahead = slope > lowSlope ? ((length - low) * slope) / (lowSlope - slope) : Infinity;
      low = length;
      lowSlope = slope;
      length += Math.min(ahead, 9 * length);
      continue;
    }
    if (slope < 0) [low, lowSlope] = [length, slope];
    else [high, highSlope] = [length, slope];
    length = low + (high - low) * Math.min(0.9, Math.max(0.1, lowSlope / (lowSlope - highSlope)));
  }
}
