import { encode } from "../codec.ts";
import type { Searching, SearchUnit } from "../methods/method.ts";
import type { Random } from "../numeric/random.ts";
import { type Evaluation, evaluateBatch, type Objective } from "../search/evaluation.ts";
import { type Checkpoint, Search, type SearchOutcome, type SearchPlan } from "../search/search.ts";
import type { Pool } from "../table/pool.ts";
import { ActiveSample, countsMisses, type Sample, type SamplerState } from "./active-sample.ts";
import type { Level } from "./stacks.ts";

export interface Sampling<Genome> {
  /** From `parseStack`; at least one. */
  levels: Level[];
  /** The rows to draw from, as `poolOf` gives them. It is called at each renewal, so keep it with `lazily`. */
  pool(): Pool;
  /** How many finalists the outcome keeps. */
  finalists: number;
  /** The search's own random streams, one for each purpose. */
  stream(purpose: string): Random;
  /**
   * The objective on these rows of the table. It is prepared again only when they change. `misses` is
   * given where the stack has DSS: each call of the objective adds 1 at the position of every row that it missed.
   */
  prepare(rows: Int32Array, misses?: Int32Array): Objective<Genome>;
}

/** Its losses, `best`'s among them, are those of one sample or another. */
export interface SampledOutcome<Genome> extends SearchOutcome<Genome> {
  /** The latest candidates to have been best on a sample, all different, with `best` last. */
  finalists: Genome[];
}

interface SampledCheckpoint<Genome> {
  search: Checkpoint<Genome>;
  sampler: SamplerState;
}

/** A search whose rows change. After each change, its survivors are scored again with the next generation. */
class SampledSearch<Genome> implements Searching {
  readonly outcome: SampledOutcome<Genome>;
  pending: Genome[];
  private readonly search: Search<Genome>;
  private readonly active: ActiveSample;
  private readonly mostFinalists: number;
  /** Each finalist, by its stored bytes. */
  private readonly finalists = new Map<string, Genome>();

  constructor(plan: SearchPlan<Genome>, sampling: Sampling<Genome>, from?: SampledCheckpoint<Genome>) {
    this.search = new Search(plan, from?.search ?? sampling.stream("search"));
    this.active = new ActiveSample(sampling.levels, sampling.pool, from?.sampler ?? sampling.stream("rows"));
    this.mostFinalists = sampling.finalists;
    this.outcome = this.search.outcome as SampledOutcome<Genome>;
    this.outcome.finalists ??= [];
    for (const genome of this.outcome.finalists) this.addFinalist(genome);
    this.pending = this.nextBatch();
  }

  get done(): boolean {
    return this.search.done;
  }

  get sample(): Sample {
    return this.active.sample;
  }

  advance({ losses, firstFailure, misses }: Evaluation): void {
    const { search, outcome } = this;
    const newcomers = search.pending.length;
    if (losses.length > newcomers) search.rescore(losses.subarray(newcomers));
    search.advance({ losses: losses.subarray(0, newcomers), firstFailure });
    if (outcome.best) this.addFinalist(outcome.best.genome);
    if (!search.done) this.active.advance(outcome.generations, misses);
    this.pending = this.nextBatch();
  }

  checkpoint(): SampledCheckpoint<Genome> {
    return { search: this.search.checkpoint(), sampler: this.active.state() };
  }

  private nextBatch(): Genome[] {
    const { search, sample, outcome } = this;
    return sample.drawnAt === outcome.generations
      ? [...search.pending, ...search.survivors()]
      : search.pending;
  }

  private addFinalist(genome: Genome): void {
    const key = encode(genome).join();
    this.finalists.delete(key);
    this.finalists.set(key, genome);
    if (this.finalists.size > this.mostFinalists) this.finalists.delete([...this.finalists.keys()][0]);
    this.outcome.finalists = [...this.finalists.values()];
  }
}

/**
 * `searchUnit` on a changing sample of the rows. Scores from different samples do not compare, so a later
 * stage of the method must score the outcomes' `finalists` on all rows, and choose there. `prepare` must depend
 * on its rows alone, since any worker may call it.
 */
export function sampledUnit<Genome>(plan: SearchPlan<Genome>, sampling: Sampling<Genome>): SearchUnit {
  let prepared: { drawnAt: number; objective: Objective<Genome>; misses?: Int32Array } | undefined;
  return {
    open: ({ checkpoint, budget = plan.evaluations }) =>
      new SampledSearch({ ...plan, evaluations: budget }, sampling, checkpoint as SampledCheckpoint<Genome>),
    evaluate({ genomes, sample }) {
      const { rows, drawnAt } = sample as Sample;
      if (prepared?.drawnAt !== drawnAt) {
        const misses = countsMisses(sampling.levels) ? new Int32Array(rows.length) : undefined;
        prepared = { drawnAt, misses, objective: sampling.prepare(rows, misses) };
      }
      const { objective, misses } = prepared;
      misses?.fill(0);
      return { ...evaluateBatch(objective, genomes as Genome[]), misses: misses?.slice() };
    },
  };
}
