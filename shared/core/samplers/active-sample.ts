import { type Random, type RandomState, restoreRandom } from "../numeric/random.ts";
import { type Pool, rowsOf } from "../table/pool.ts";
import { samplers } from "./samplers.ts";
import type { Level } from "./stacks.ts";

/** The rows that one generation is scored on. */
export interface Sample {
  /** Rows of the table, in ascending order. */
  rows: Int32Array;
  /** The generation that they were drawn for. It identifies the sample within a search. */
  drawnAt: number;
}

export interface SamplerState {
  /** What each level holds. */
  pools: Pool[];
  sample: Sample;
  /** Each row that has been scored since `since`, followed by its difficulty and when it was last scored. */
  records: Int32Array;
  since: number;
  random: RandomState;
}

interface RowRecord {
  difficulty: number;
  scoredAt: number;
}

const MOST_DIFFICULTY = 0x7fffffff;

export function countsMisses(levels: Level[]): boolean {
  return levels.some(({ sampler }) => sampler === "dss");
}

/** The rows that a stack of samplers has drawn, renewed as the generations pass. */
export class ActiveSample {
  sample: Sample;
  private readonly levels: Level[];
  private readonly everyRow: () => Pool;
  private readonly random: Random;
  private readonly pools: Pool[] = [];
  private readonly records = new Map<number, RowRecord>();
  private since = 0;

  /** `everyRow` is called only when the top level is renewed. */
  constructor(levels: Level[], everyRow: () => Pool, from: Random | SamplerState) {
    this.levels = levels;
    this.everyRow = everyRow;
    if (typeof from === "function") {
      this.random = from;
      this.sample = this.draw(0, 0);
      return;
    }
    this.random = restoreRandom(from.random);
    this.pools = from.pools;
    this.sample = from.sample;
    this.since = from.since;
    for (let at = 0; at < from.records.length; at += 3) {
      this.records.set(from.records[at], {
        difficulty: from.records[at + 1],
        scoredAt: from.records[at + 2],
      });
    }
  }

  /** Moves on to `generation`. `misses` says how many candidates of the one before missed each of its rows. */
  advance(generation: number, misses: Int32Array | undefined): void {
    if (countsMisses(this.levels)) this.record(generation - 1, misses);
    const highest = this.levels.findIndex(({ period }) => generation % period === 0);
    if (highest >= 0) this.sample = this.draw(highest, generation);
  }

  state(): SamplerState {
    const { pools, sample, since } = this;
    const records = [...this.records].flatMap(([row, { difficulty, scoredAt }]) => [
      row,
      difficulty,
      scoredAt,
    ]);
    return { pools, sample, since, records: Int32Array.from(records), random: this.random.state() };
  }

  private record(scoredAt: number, misses: Int32Array | undefined): void {
    for (const [at, row] of this.sample.rows.entries()) {
      const missed = misses?.[at] ?? 0;
      const difficulty = missed === 0 ? 0 : (this.records.get(row)?.difficulty ?? 0) + missed;
      this.records.set(row, { difficulty: Math.min(difficulty, MOST_DIFFICULTY), scoredAt });
    }
  }

  private draw(highest: number, generation: number): Sample {
    const { levels, pools, records, random } = this;
    // A new top block clears the records, so that they never outnumber its rows.
    if (highest === 0 && levels[0].sampler !== "dss") {
      records.clear();
      this.since = generation;
    }
    // Equation 2: difficulty¹ + age³·⁵.
    const weightOf = (row: number): number => {
      const record = records.get(row);
      const age = generation - (record ? record.scoredAt + 1 : this.since);
      return (record?.difficulty ?? 0) + age * age * age * Math.sqrt(age);
    };
    for (let at = highest; at < levels.length; at++) {
      const { sampler, size } = levels[at];
      pools[at] = samplers[sampler](pools[at - 1] ?? this.everyRow(), size, { random, weightOf });
    }
    return { rows: rowsOf(pools[levels.length - 1]), drawnAt: generation };
  }
}
