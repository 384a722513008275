// What the spaces of fixed-length genomes share: storage, crossovers and the choice of genes to mutate.
import { log } from "../numeric/portable-math.ts";
import { type Random, randomIndex } from "../numeric/random.ts";
import type { Crossover, SearchSpace } from "./optimizer.ts";

export const CROSSOVER_NAMES = ["uniform", "one-point", "alternating"] as const;
export type CrossoverName = (typeof CROSSOVER_NAMES)[number];

type Vector = Float32Array | Uint8Array;

const SLAB_BYTES = 65536;
const BITS_A_DRAW = 32;
const ALTERNATE_BITS = 0xaaaaaaaa | 0;

/** Allocating a buffer costs more than scoring a cheap candidate, so vectors are cut from shared slabs. */
export function slabAllocator<Genome>(Type: {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Genome;
  BYTES_PER_ELEMENT: number;
}): (size: number) => Genome {
  let slab = new ArrayBuffer(0);
  let used = 0;
  return (size) => {
    const bytes = size * Type.BYTES_PER_ELEMENT;
    if (used + bytes > slab.byteLength) {
      slab = new ArrayBuffer(Math.max(bytes, SLAB_BYTES));
      used = 0;
    }
    used += bytes;
    return new Type(slab, used - bytes, size);
  };
}

/** Genes that pass before the next one that mutates: a geometric draw, in place of a draw for each gene. */
function genesSkipped(logKeepRate: number, random: Random): number {
  return Math.floor(log(1 - random()) / logKeepRate);
}

interface VectorKind<Genome> {
  create(size: number): Genome;
  mutateGene(value: number, random: Random): number;
}

export function vectorOperators<Genome extends Vector>(
  size: number,
  { create, mutateGene }: VectorKind<Genome>,
  crossover: CrossoverName,
): Omit<SearchSpace<Genome>, "sample"> {
  /** Each bit of `nextCoins` names the parent of one gene. */
  const mixing =
    (nextCoins: (random: Random) => number): Crossover<Genome> =>
    (first, second, random) => {
      const child = create(size);
      for (let start = 0; start < size; start += BITS_A_DRAW) {
        const end = Math.min(size, start + BITS_A_DRAW);
        for (let gene = start, coins = nextCoins(random); gene < end; gene++, coins >>= 1) {
          const coin = coins & 1;
          child[gene] = (1 - coin) * first[gene] + coin * second[gene];
        }
      }
      return child;
    };

  const crossovers: Record<CrossoverName, Crossover<Genome>> = {
    uniform: mixing((random) => (random() * 0x100000000) | 0),
    alternating: mixing(() => ALTERNATE_BITS),
    "one-point"(first, second, random) {
      const child = create(size);
      child.set(first);
      for (let gene = 1 + randomIndex(random, size - 1); gene < size; gene++) child[gene] = second[gene];
      return child;
    },
  };

  return {
    size,
    crossovers,
    crossover: crossovers[crossover],
    mutate(genome, rate, random) {
      const logKeepRate = log(1 - rate);
      if (logKeepRate === 0) return genome;
      const mutant = create(size);
      mutant.set(genome);
      for (let gene = genesSkipped(logKeepRate, random); gene < size;) {
        mutant[gene] = mutateGene(mutant[gene], random);
        gene += 1 + genesSkipped(logKeepRate, random);
      }
      return mutant;
    },
  };
}
