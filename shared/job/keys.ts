// Where things are in a job's store. A unit is one search, numbered across the whole job.

export const JOB_KEY = "job";
export const CHECKPOINTS = "checkpoints";
export const OUTCOMES = "outcomes";
export const FAILURES = "failures";

export interface ShardPlace {
  unit: number;
  generation: number;
  shard: number;
  shardCount: number;
}

export const tableKey = (digest: string): string => `tables/${digest}`;

export const checkpointKey = (unit: number, generation: number): string =>
  `${CHECKPOINTS}/${unit}-${generation}`;

export const outcomeKey = (unit: number): string => `${OUTCOMES}/${unit}`;

export const failureKey = (cell: number): string => `${FAILURES}/${cell}`;

export const pageKey = (page: number): string => `pages/${page}`;

export const shardKey = (
  part: "genomes" | "losses",
  { unit, generation, shard, shardCount }: ShardPlace,
): string => `shards/${unit}-${generation}-${shard}of${shardCount}.${part}`;

export function parseCheckpointName(name: string): { unit: number; generation: number } {
  const [unit, generation] = name.split("-").map(Number);
  return { unit, generation };
}
