// Columns with at most two values among the training rows. Trees read them as bits: see kernels/splits/indicators.ts.

import type { Kernels } from "../../numeric/compiled-kernels.ts";

export const BITS_A_WORD = 32;

export interface Indicator {
  low: number;
  high: number;
  lowIsRarer: boolean;
}

export function asIndicator(values: Float32Array): Indicator | undefined {
  const first = values[0];
  const second = values.find((value) => value !== first) ?? first;
  let seconds = 0;
  for (let row = 0; row < values.length; row++) {
    // Adding the tests leaves no branch that depends on which of the two values a row has.
    const isSecond = +(values[row] === second);
    if (isSecond + +(values[row] === first) === 0) return undefined;
    seconds += isSecond;
  }
  const secondIsRarer = 2 * seconds < values.length;
  return {
    low: Math.min(first, second),
    high: Math.max(first, second),
    lowIsRarer: second < first === secondIsRarer,
  };
}

/** A fold's indicators, numbered by their bits. */
export class IndicatorBits {
  /** An indicator has only one cut. */
  readonly cuts: Float32Array;
  private readonly rarerGoesLeft: Uint8Array;
  private readonly kernels: Kernels;
  private readonly wordsAt: number;
  private readonly height: number;

  /** `words` gets a word after a word, each for all `height` rows. */
  constructor(
    indicators: (Indicator & { values: Float32Array })[],
    { kernels, words }: { kernels: Kernels; words: Int32Array },
    height: number,
  ) {
    this.cuts = Float32Array.from(indicators, ({ low, high }) => kernels.cutBetween(low, high));
    this.rarerGoesLeft = Uint8Array.from(indicators, ({ lowIsRarer }) => +lowIsRarer);
    this.kernels = kernels;
    this.wordsAt = words.byteOffset;
    this.height = height;
    for (const [bit, { values, lowIsRarer }] of indicators.entries())
      setBits(words.subarray(this.startOf(bit)), bit, values, this.cuts[bit], +!lowIsRarer);
  }

  /** Takes addresses, as the kernel does. */
  partition(bit: number, rows: number, count: number, output: number, scratch: number): number {
    const words = this.wordsAt + 4 * this.startOf(bit);
    return this.kernels.partitionByBit(rows, count, words, bit, this.rarerGoesLeft[bit], output, scratch);
  }

  private startOf(bit: number): number {
    return Math.floor(bit / BITS_A_WORD) * this.height;
  }
}

function setBits(words: Int32Array, bit: number, values: Float32Array, cut: number, flip: number): void {
  for (let row = 0; row < values.length; row++) words[row] |= (+(values[row] < cut) ^ flip) << bit;
}
