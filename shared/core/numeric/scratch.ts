import type { Kernels } from "./compiled-kernels.ts";
import { createWorkspace } from "./workspace.ts";

export interface Scratch {
  numbers: Float64Array;
  /** The address of the first number. */
  start: number;
  kernels: Kernels;
}

const KEPT_NUMBERS = 1 << 20;

let kept: Scratch | undefined;

function createScratch(size: number): Scratch {
  const { numbers, kernels } = createWorkspace({ numbers: [Float64Array, size] });
  return { numbers, start: numbers.byteOffset, kernels };
}

/**
 * Room for `size` numbers that the kernels can reach, valid until the next call. It is not zeroed.
 * A workspace of its own would cost a small operator more than its work does.
 */
export function borrowScratch(size: number): Scratch {
  if (size > KEPT_NUMBERS) return createScratch(size);
  kept ??= createScratch(KEPT_NUMBERS);
  return kept;
}
