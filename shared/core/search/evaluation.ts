import { messageOf } from "../errors.ts";
import { sum } from "../numeric/arrays.ts";

/** A candidate's loss; lower is better. */
export type Objective<Genome> = (genome: Genome) => number;

/** What scoring a batch, or a shard of one, yields. */
export interface Evaluation {
  /** Infinity for a candidate that failed, so that it ranks last. */
  losses: Float64Array;
  /** Why the first failed candidate failed. */
  firstFailure?: string;
  /** For each row of a sample, how many candidates missed it; where a sampler asks. */
  misses?: Int32Array;
}

export function evaluateBatch<Genome>(objective: Objective<Genome>, genomes: Genome[]): Evaluation {
  const losses = new Float64Array(genomes.length).fill(Infinity);
  let firstFailure: string | undefined;
  for (let index = 0; index < genomes.length; index++) {
    try {
      const loss = objective(genomes[index]);
      if (Number.isFinite(loss)) losses[index] = loss;
      else firstFailure ??= "its score was not a finite number";
    } catch (error) {
      firstFailure ??= messageOf(error);
    }
  }
  return { losses, firstFailure };
}

/** Contiguous parts of nearly equal size, none empty. */
export function splitBatch<Genome>(genomes: Genome[], shards: number): Genome[][] {
  const count = Math.min(shards, genomes.length);
  const start = (shard: number): number => Math.floor((shard * genomes.length) / count);
  return Array.from({ length: count }, (_, shard) => genomes.slice(start(shard), start(shard + 1)));
}

export function joinEvaluations(parts: Evaluation[]): Evaluation {
  return {
    losses: Float64Array.from(parts.flatMap((part) => [...part.losses])),
    firstFailure: parts.find((part) => part.firstFailure !== undefined)?.firstFailure,
    misses: parts[0].misses?.map((_, row) => sum(parts.map(({ misses }) => misses?.[row] ?? 0))),
  };
}
