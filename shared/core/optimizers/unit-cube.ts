import { log } from "../numeric/portable-math.ts";
import type { Random } from "../numeric/random.ts";
import type { SearchSpace } from "./optimizer.ts";

const SLAB_GENES = 16384;
const BITS_A_DRAW = 32;

let slab = new ArrayBuffer(0);
let slabUsed = 0;

/** A buffer of its own costs more than a cheap candidate's whole evaluation, so vectors share slabs. */
export function createVector(size: number): Float32Array {
  const bytes = size * Float32Array.BYTES_PER_ELEMENT;
  if (slabUsed + bytes > slab.byteLength) {
    slab = new ArrayBuffer(Math.max(bytes, SLAB_GENES * Float32Array.BYTES_PER_ELEMENT));
    slabUsed = 0;
  }
  slabUsed += bytes;
  return new Float32Array(slab, slabUsed - bytes, size);
}

/** Genes that pass before the next one that mutates: a geometric draw, in place of a draw for each gene. */
function genesSkipped(logKeepRate: number, random: Random): number {
  return Math.floor(log(1 - random()) / logKeepRate);
}

/** Vectors of real genes in [0, 1], with uniform crossover and uniform mutation. */
export function unitCube(size: number): SearchSpace<Float32Array> {
  return {
    size,

    sample(random) {
      const genome = createVector(size);
      for (let gene = 0; gene < size; gene++) genome[gene] = random();
      return genome;
    },

    crossover(first, second, random) {
      const child = createVector(size);
      const parents = [first, second];
      let coins = 0;
      for (let gene = 0; gene < size; gene++) {
        coins = gene % BITS_A_DRAW === 0 ? (random() * 0x100000000) | 0 : coins >> 1;
        child[gene] = parents[coins & 1][gene];
      }
      return child;
    },

    mutate(genome, rate, random) {
      if (rate === 0) return genome;
      const mutant = createVector(size);
      mutant.set(genome);
      const logKeepRate = log(1 - rate);
      for (let gene = genesSkipped(logKeepRate, random); gene < size; ) {
        mutant[gene] = random();
        gene += 1 + genesSkipped(logKeepRate, random);
      }
      return mutant;
    },
  };
}
