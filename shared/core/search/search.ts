import { type Random, type RandomState, restoreRandom } from "../numeric/random.ts";
import type { Optimizer, OptimizerContext, Renewal, SearchSpace } from "../optimizers/optimizer.ts";
import type { ParameterValues } from "../parameters.ts";
import type { Evaluation } from "./evaluation.ts";
import { extendFront, type FrontPoint } from "./front.ts";
import { type History, recordGeneration } from "./history.ts";

export interface SearchPlan<Genome> {
  optimizer: Optimizer<Genome>;
  parameters: ParameterValues;
  space: SearchSpace<Genome>;
  population: number;
  /** Exactly this many candidates are scored, unless another stop rule ends the search first. */
  evaluations: number;
  /** Stop after the generation in which a loss is this or less. */
  stopAtLoss?: number;
  /** Stop after this many generations in a row that did not lower the least loss. */
  patience?: number;
  /** The columns, rows or total weight that a genome keeps. Only an optimizer that minimises size asks. */
  sizeOf?(genome: Genome): number;
}

export type StopRule = "loss" | "patience" | "budget";

export interface SearchOutcome<Genome> {
  generations: number;
  evaluations: number;
  failures: number;
  firstFailure?: string;
  /**
   * The first candidate to reach the least loss, or the smallest to reach it where there is a front.
   * Absent while every one has failed.
   */
  best?: { genome: Genome; loss: number };
  /** The number of generations that had been scored when the least loss last fell. */
  improvedAt?: number;
  /** The best trades of loss against size that were scored, from the least loss to the least size. */
  front?: FrontPoint<Genome>[];
  /** Absent until the search is over. */
  stoppedBy?: StopRule;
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
    recordGeneration(outcome.history, outcome.generations, losses);
    outcome.generations++;
    outcome.evaluations += losses.length;
    outcome.firstFailure ??= firstFailure;
    for (let index = 0; index < losses.length; index++) {
      const loss = losses[index];
      if (loss === Infinity) outcome.failures++;
      else if (!outcome.best || loss < outcome.best.loss) {
        outcome.best = { genome: genomes[index], loss };
        outcome.improvedAt = outcome.generations;
      }
    }
    const sizes = this.measure(genomes);
    if (sizes && outcome.best) {
      outcome.front = extendFront(outcome.front ?? [], { genomes, losses, sizes });
      outcome.best = { genome: outcome.front[0].genome, loss: outcome.front[0].loss };
    }
    const rule = this.stopRule();
    if (rule) {
      // The last batch may have been cut short, so no optimizer is told of it.
      outcome.stoppedBy = rule;
      this.pending = [];
    } else {
      this.plan.optimizer.tell(this.state, { genomes, losses, sizes }, this.context);
      this.pending = this.ask();
    }
  }

  /** The earlier candidates whose losses the pending ones will be compared with. */
  survivors(): Genome[] {
    const genomes: Genome[] = [];
    this.renewLosses((genome, loss) => {
      genomes.push(genome);
      return loss;
    });
    return genomes;
  }

  /** Replaces the losses of `survivors()`, once the rows have changed. It comes before `advance`. */
  rescore(losses: Float64Array): void {
    let next = 0;
    this.renewLosses(() => losses[next++]);
    if (this.outcome.best?.loss === Infinity) this.outcome.best = undefined;
  }

  checkpoint(): Checkpoint<Genome> {
    const { outcome, pending, state, context } = this;
    return { outcome, pending, optimizer: state, random: context.random.state() };
  }

  /** An infinite loss stays, as it marks a candidate that failed or was given up. */
  private renewLosses(renew: Renewal<Genome>): void {
    const { best, front = [] } = this.outcome;
    for (const point of best ? [best, ...front] : []) point.loss = renew(point.genome, point.loss);
    this.plan.optimizer.renewLosses?.(
      this.state,
      (genome, loss) => (loss === Infinity ? loss : renew(genome, loss)),
      this.context,
    );
  }

  private measure(genomes: Genome[]): Float64Array | undefined {
    const { optimizer, sizeOf } = this.plan;
    return optimizer.minimisesSize && sizeOf
      ? new Float64Array(genomes.map((genome) => sizeOf(genome)))
      : undefined;
  }

  private stopRule(): StopRule | undefined {
    const { stopAtLoss = -Infinity, patience = Infinity, evaluations: budget } = this.plan;
    const { best, generations, improvedAt = 0, evaluations } = this.outcome;
    if (best && best.loss <= stopAtLoss) return "loss";
    if (evaluations >= budget) return "budget";
    return generations - improvedAt >= patience ? "patience" : undefined;
  }

  private ask(): Genome[] {
    const genomes = this.plan.optimizer.ask(this.state, this.context);
    const left = this.plan.evaluations - this.outcome.evaluations;
    return genomes.length > left ? genomes.slice(0, left) : genomes;
  }
}
