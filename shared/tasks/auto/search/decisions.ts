// Which steps a chain keeps, read from the outcomes of their searches and trials.

import { BoundedCache } from "../../../core/bounded-cache.ts";
import type { Finding, FittedStep } from "../../../core/chain/task-search.ts";
import { methodOf } from "../../../core/experiment/layout.ts";
import { lazily } from "../../../core/lazily.ts";
import type { MethodContext, Outcome } from "../../../core/methods/method.ts";
import { computedBy } from "../../../core/methods/units.ts";
import { mean, range } from "../../../core/numeric/arrays.ts";
import { isClear, lagBehind } from "../../../core/search/lag.ts";
import type { Settings } from "../../../core/settings.ts";
import type { Target } from "../../../core/table/dataset.ts";
import { toleranceOf } from "../../../core/verdict/tolerance.ts";
import type { ConstructAnswer } from "../../construct/search/answer.ts";
import { pooled } from "../../construct/search/pooling.ts";
import type { Candidate, FoldTrial } from "./candidate.ts";
import { inputCount, withOptions, withStep } from "./candidate.ts";
import type { LogTarget } from "./log-target.ts";
import type { AutoContext, PlannedChain, PlannedStep, Role } from "./settings.ts";
import { isShort } from "./settings.ts";
import { firstStep, PARTS } from "./step.ts";

/** A host goes from one outer fold to the next at every stage, and would otherwise fit their steps each time. */
const fittedSteps = new WeakMap<Target, BoundedCache>();
const MOST_CACHED_CELLS = 1 << 25;

/** The user's metric and tolerance are for the target's own scale. */
const ON_LOG_SCALE = { metric: "rmse", tolerance: undefined };

export interface ScoredCandidate extends Candidate {
  /** On each fold of its trial. */
  losses: number[];
}

export interface Decision {
  name: "model" | "target" | Role;
  /** Absent if there was nothing to try. */
  tried?: ScoredCandidate;
  kept: boolean;
}

/** One seed's outcomes, for each of a step's stages that is done. The last stage is the step's trial. */
type StepOutcomes = (step: number, seed: number) => Outcome[][];

/** Each unit of a trial scores all its candidates on one fold. `position` is this one's place among them. */
function scored(candidate: Candidate, trial: Outcome[], position = 0): ScoredCandidate {
  const folds = trial.flatMap((outcome) => computedBy<(FoldTrial | null)[]>(outcome)[position] ?? []);
  const { logTarget } = candidate;
  return {
    ...candidate,
    logTarget: logTarget && { ...logTarget, factor: mean(folds.map(({ factor }) => factor)) },
    losses: folds.map(({ loss }) => loss),
  };
}

/** The chain's model with no step: on the target as it is, and on its logarithm if that may help. */
export function plainCandidates({ model, modelOptions }: PlannedChain, logTarget?: LogTarget): Candidate[] {
  const plain = { model: { model, modelOptions }, parts: [] };
  return logTarget ? [plain, { ...plain, logTarget }] : [plain];
}

/** What the trial of the `plainCandidates` decides. */
export function firstDecisions(candidates: Candidate[], trial: Outcome[]): Decision[] {
  const [plain, ofLog] = candidates.map((candidate, position) => scored(candidate, trial, position));
  const model: Decision = { name: "model", tried: plain, kept: true };
  if (!ofLog) return [model];
  return [model, { name: "target", tried: ofLog, kept: mean(ofLog.losses) < mean(plain.losses) }];
}

export function lastKept(decisions: Decision[]): ScoredCandidate {
  return decisions.findLast(({ kept }) => kept)?.tried as ScoredCandidate;
}

/** One chain's decisions so far, and what its next step starts from. */
export class ChainProgress {
  readonly decisions: Decision[];
  private readonly context: AutoContext;
  private readonly chain: number;
  private readonly steps: PlannedStep[];
  private readonly outcomesOf: StepOutcomes;

  constructor(context: AutoContext, chain: number, first: Decision[], outcomesOf: StepOutcomes) {
    this.decisions = [...first];
    this.context = context;
    this.chain = chain;
    this.steps = context.settings.chains[chain].steps;
    this.outcomesOf = outcomesOf;
  }

  get latest(): ScoredCandidate {
    return lastKept(this.decisions);
  }

  /** Decides on the first `count` steps, whose trials must be done. Call it once. */
  decide(count: number): this {
    for (const [step, planned] of this.steps.slice(0, count).entries()) {
      const candidate = this.proposal(step);
      const tried = candidate && scored(candidate, this.outcomesOf(step, 0).at(-1) ?? []);
      this.decisions.push({
        name: planned.role,
        tried,
        kept: tried !== undefined && this.keeps(planned, tried),
      });
    }
    return this;
  }

  /** The context of the search of the first step that is not decided yet. */
  contextOf(step: number, seed: number): MethodContext {
    const { model, logTarget, parts } = this.latest;
    const { training } = parts.at(-1)?.fitted() ?? firstStep.fit({ ...this.context, answer: { logTarget } });
    return {
      dataset: training,
      settings: {
        ...(this.steps[step].settings as Settings),
        ...model,
        ...(logTarget && ON_LOG_SCALE),
      },
      seed: `${this.context.seed} ${this.chain} ${step} ${seed}`,
    };
  }

  /** What that step makes of the latest candidate, once its search is done. */
  proposal(step: number): Candidate | undefined {
    const { role, modelOptions, pooling } = this.steps[step];
    if (modelOptions) return withOptions(this.latest, modelOptions);
    const [first, ...others] = Array.from(range(pooling?.seeds ?? 1), (seed) => {
      const context = this.contextOf(step, seed);
      const method = methodOf(context.settings, PARTS);
      const outcomes = this.outcomesOf(step, seed).slice(0, method.stages(context.settings).length);
      return { ...context, ...method.start(context).conclude(outcomes), outcomes };
    });
    const answers = [first, ...others].map(({ answer }) => answer as ConstructAnswer);
    const answered = pooling ? { ...first, answer: pooled(answers, pooling.most) } : first;
    const { target } = this.context.dataset;
    const cache = fittedSteps.getOrInsertComputed(target, () => new BoundedCache(MOST_CACHED_CELLS));
    const fit = (): FittedStep =>
      cache.get(
        first.seed,
        () => PARTS[first.settings.task].fit(answered),
        ({ training }) => training.features.length * training.target.values.length,
      );
    const finding: Finding = { ...answered, isPart: true, fitted: lazily(fit) };
    return withStep(this.latest, role, finding);
  }

  /**
   * A step must lower the loss, and on a short table new columns must do so clearly. Averaging fits nothing to the
   * trial's rows and seldom harms, so it stays unless it is clearly worse. A selection's trial is optimistic, as the
   * same rows chose its columns, so it must be clearly better, or else halve the table at no loss. If the user gave a
   * tolerance, it may lose that much instead.
   */
  private keeps({ role, required }: PlannedStep, own: ScoredCandidate): boolean {
    const { settings, dataset } = this.context;
    const lag = lagBehind(this.latest.losses, own.losses);
    if (role === "averaging") return !isClear({ ...lag, gap: -lag.gap });
    if (role === "construct" && isShort(dataset)) return isClear(lag);
    if (required || role !== "select") return required || lag.gap > 0;
    const tolerance = toleranceOf(settings, mean(this.latest.losses));
    if (settings.tolerance !== undefined) return lag.gap > -tolerance;
    return (
      (isClear(lag) && lag.gap > tolerance) ||
      (lag.gap >= 0 && 2 * inputCount(own) <= dataset.features.length)
    );
  }
}
