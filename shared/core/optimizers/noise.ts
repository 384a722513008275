// A random number for every gene. A draw from the stream for each would cost as much as fitting a cheap
// learner, so one draw picks a start and an odd stride in a fixed table, and serves a block of genes.
import { range } from "../numeric/arrays.ts";
import { type Random, randomLevy, randomNormal, randomStream, shuffle } from "../numeric/random.ts";

/** 4,096 floats stay in the processor's first cache. */
const TABLE_BITS = 12;
const TABLE_SIZE = 1 << TABLE_BITS;
const BLOCK_GENES = 64;
/** What is left of a draw's 32 bits after the start and the stride. */
const SHIFT_LEVELS = 256;

let scratch = new Float32Array(0);
let uniformTable: Float32Array | undefined;
let normalTable: Float32Array | undefined;
let levy: { exponent: number; table: Float32Array } | undefined;

/** Each value comes with its negative, so that steps have no drift. */
function symmetricTable(draw: (random: Random) => number): Float32Array {
  const random = randomStream("noise");
  const half = Array.from({ length: TABLE_SIZE / 2 }, () => draw(random));
  return shuffle(Float32Array.from([...half, ...half.map((value) => -value)]), random);
}

/** Each block is shifted by a share of `spacing`, which fills the gaps of an evenly spaced table. */
function readTable(table: Float32Array, spacing: number, count: number, random: Random): Float32Array {
  if (scratch.length < count) scratch = new Float32Array(count);
  const values = scratch;
  for (let first = 0; first < count; first += BLOCK_GENES) {
    const bits = (random() * 0x100000000) | 0;
    const stride = ((bits >>> TABLE_BITS) & (TABLE_SIZE - 1)) | 1;
    const shift = (spacing * (bits >>> (2 * TABLE_BITS))) / SHIFT_LEVELS;
    const end = Math.min(count, first + BLOCK_GENES);
    for (let at = first, place = bits; at < end; at++) {
      place = (place + stride) & (TABLE_SIZE - 1);
      values[at] = table[place] + shift;
    }
  }
  return values;
}

/** At least `count` numbers in [0, 1). Like all noise, they are valid only until more noise is drawn. */
export function uniformNoise(count: number, random: Random): Float32Array {
  uniformTable ??= shuffle(
    Float32Array.from(range(TABLE_SIZE), (level) => level / TABLE_SIZE),
    randomStream("noise"),
  );
  return readTable(uniformTable, 1 / TABLE_SIZE, count, random);
}

export function normalNoise(count: number, random: Random): Float32Array {
  normalTable ??= symmetricTable(randomNormal);
  return readTable(normalTable, 0, count, random);
}

export function levyNoise(count: number, exponent: number, random: Random): Float32Array {
  if (levy?.exponent !== exponent) {
    levy = { exponent, table: symmetricTable((stream) => randomLevy(stream, exponent)) };
  }
  return readTable(levy.table, 0, count, random);
}
