import { type Random, type RandomState, restoreRandom } from "../numeric/random.ts";
import type { Optimizer, OptimizerContext, SearchSpace } from "../optimizers/optimizer.ts";
import type { ParameterValues } from "../parameters.ts";
import type { Evaluation } from "./evaluation.ts";
import { type History, recordGeneration } from "./history.ts";

export interface SearchPlan<Genome> {
  optimizer: Optimizer<Genome>;
  parameters: ParameterValues;
  space: SearchSpace<Genome>;
  population: number;
  /** Exactly this many candidates are scored. */
  evaluations: number;
}

export interface SearchOutcome<Genome> {
  generations: number;
  evaluations: number;
  failures: number;
  firstFailure?: string;
  /** The first candidate to reach the least loss; absent while every one has failed. */
  best?: { genome: Genome; loss: number };
  history: History;
}

/** A search between two generations, as plain data. */
export interface Checkpoint<Genome> {
  outcome: SearchOutcome<Genome>;
  pending: Genome[];
  optimizer: unknown;
  random: RandomState;
}

/** The one driver of every optimizer. Its caller scores `pending`, in any way, and calls `advance`. */
export class Search<Genome> {
  readonly outcome: SearchOutcome<Genome>;
  /** The candidates to score next; empty once the search is over. */
  pending: Genome[];
  private readonly plan: SearchPlan<Genome>;
  private readonly context: OptimizerContext<Genome>;
  private readonly state: unknown;

  constructor(plan: SearchPlan<Genome>, from: Random | Checkpoint<Genome>) {
    const { space, population, parameters } = plan;
    const fresh = typeof from === "function";
    this.plan = plan;
    this.context = { space, population, parameters, random: fresh ? from : restoreRandom(from.random) };
    this.state = fresh ? plan.optimizer.start(this.context) : from.optimizer;
    this.outcome = fresh
      ? { generations: 0, evaluations: 0, failures: 0, history: { stride: 1, points: [] } }
      : from.outcome;
    this.pending = fresh ? this.ask() : from.pending;
  }

  get done(): boolean {
    return this.pending.length === 0;
  }

  advance({ losses, firstFailure }: Evaluation): void {
    const { outcome, pending: genomes } = this;
    for (let index = 0; index < losses.length; index++) {
      const loss = losses[index];
      if (loss === Infinity) outcome.failures++;
      else if (!outcome.best || loss < outcome.best.loss) outcome.best = { genome: genomes[index], loss };
    }
    outcome.firstFailure ??= firstFailure;
    recordGeneration(outcome.history, outcome.generations, losses);
    outcome.generations++;
    outcome.evaluations += losses.length;
    if (outcome.evaluations < this.plan.evaluations) {
      this.plan.optimizer.tell(this.state, { genomes, losses }, this.context);
      this.pending = this.ask();
    } else {
      // The last batch may have been cut short, so no optimizer is told of it.
      this.pending = [];
    }
  }

  checkpoint(): Checkpoint<Genome> {
    const { outcome, pending, state, context } = this;
    return { outcome, pending, optimizer: state, random: context.random.state() };
  }

  private ask(): Genome[] {
    const genomes = this.plan.optimizer.ask(this.state, this.context);
    const left = this.plan.evaluations - this.outcome.evaluations;
    return genomes.length > left ? genomes.slice(0, left) : genomes;
  }
}
