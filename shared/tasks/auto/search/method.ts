// Each chain tries its steps in turn, and keeps those that help. The best chain wins, or a simpler one that is as good.

import { methodOf } from "../../../core/experiment/layout.ts";
import { lazily } from "../../../core/lazily.ts";
import type { Conclusion, Method, Outcome, Procedure, Unit } from "../../../core/methods/method.ts";
import { flipScore, SKIPPED } from "../../../core/methods/units.ts";
import { mean } from "../../../core/numeric/arrays.ts";
import type { ParameterValues } from "../../../core/parameters.ts";
import { lagBehind } from "../../../core/search/lag.ts";
import { isClearlyWithinTolerance } from "../../select/search/race.ts";
import type { Candidate } from "./candidate.ts";
import { tryOnFold } from "./candidate.ts";
import type { Decision, ScoredCandidate } from "./decisions.ts";
import { ChainProgress, firstDecisions, lastKept, plainCandidates } from "./decisions.ts";
import type { AutoStage } from "./layout.ts";
import { outcomesOfStep, stagesOf } from "./layout.ts";
import type { LogTarget } from "./log-target.ts";
import { logTargetFor } from "./log-target.ts";
import type { AutoContext, AutoSettings } from "./settings.ts";
import { isShort } from "./settings.ts";
import { PARTS } from "./step.ts";

/** A simpler model gets its steps only if it starts within this share of the first model's score. */
const REACH = 0.05;

export interface AutoAnswer {
  model: string;
  modelOptions: ParameterValues;
  logTarget?: LogTarget;
  /** Each model's steps, the chosen one first. A step that found nothing to change has no score. */
  chains: { model: string; steps: { name: Decision["name"]; score?: number; kept: boolean }[] }[];
}

export class Racing implements Procedure<AutoAnswer> {
  private readonly context: AutoContext;
  private readonly stages: AutoStage[];
  private readonly logTarget = lazily(() => logTargetFor(this.context.dataset));
  /** The procedures of the step at hand, by seed. Each keeps its prepared folds from one unit to the next. */
  private latest?: { key: string; procedures: Procedure<unknown>[] };

  constructor(context: AutoContext) {
    this.context = context;
    this.stages = stagesOf(context.settings);
  }

  unit(stage: number, index: number, earlier: Outcome[][]): Unit {
    const { chain, step, position, unitsASeed } = this.stages[stage];
    const [seed, own] = [Math.floor(index / unitsASeed), index % unitsASeed];
    if (step === undefined) return this.trial(() => this.plainCandidatesOf(chain), own);
    if (!this.isInRace(chain, earlier)) return SKIPPED;
    const progress = (): ChainProgress => this.progressOf(chain, earlier, step);
    if (position === undefined) return this.trial(() => [progress().proposal(step) ?? []].flat(), own);
    const key = `${chain} ${step}`;
    if (this.latest?.key !== key) this.latest = { key, procedures: [] };
    const { procedures } = this.latest;
    if (!procedures[seed]) {
      const context = progress().contextOf(step, seed);
      procedures[seed] = methodOf(context.settings, PARTS).start(context);
    }
    return procedures[seed].unit(position, own, outcomesOfStep(this.stages, earlier, { chain, step, seed }));
  }

  conclude(outcomes: Outcome[][]): Conclusion<AutoAnswer> {
    const ranked = this.ranked(outcomes);
    const { model, logTarget, losses } = ranked[0].latest;
    const scoreOf = (own: number[]): number => flipScore(this.context.settings, mean(own));
    const chains = ranked.map(({ decisions, latest }) => ({
      model: latest.model.model,
      steps: decisions.map(({ name, tried, kept }) => ({
        name,
        score: tried && scoreOf(tried.losses),
        kept,
      })),
    }));
    return { answer: { ...model, logTarget, chains }, score: scoreOf(losses) };
  }

  /** The finished chains, the winner first. */
  ranked(outcomes: Outcome[][]): ChainProgress[] {
    const { settings, dataset } = this.context;
    const inRace = settings.chains.map((_, chain) => this.isInRace(chain, outcomes));
    const [first, ...simpler] = settings.chains.map(({ steps }, chain) =>
      this.progressOf(chain, outcomes, inRace[chain] ? steps.length : 0),
    );
    const isClearlyAsGood = ({ losses }: ScoredCandidate): boolean =>
      isClearlyWithinTolerance(settings, losses, first.latest.losses);
    // On a short table, its steps may only have fitted the trial's rows, so it must earn its place without them.
    const wins = ({ latest }: ChainProgress, chain: number): boolean =>
      isShort(dataset)
        ? isClearlyAsGood(lastKept(this.startOf(chain, outcomes)))
        : lagBehind(latest.losses, first.latest.losses).gap <= 0 || isClearlyAsGood(latest);
    const winner = simpler.find((progress, at) => inRace[1 + at] && wins(progress, 1 + at));
    return [...new Set([winner ?? first, first, ...simpler])];
  }

  private plainCandidatesOf(chain: number): Candidate[] {
    return plainCandidates(this.context.settings.chains[chain], this.logTarget());
  }

  /** The first stages are the chains' trials with no step, in the chains' order. */
  private startOf(chain: number, outcomes: Outcome[][]): Decision[] {
    return firstDecisions(this.plainCandidatesOf(chain), outcomes[chain]);
  }

  /** The chain after its first `count` steps. */
  private progressOf(chain: number, outcomes: Outcome[][], count: number): ChainProgress {
    return new ChainProgress(this.context, chain, this.startOf(chain, outcomes), (step, seed) =>
      outcomesOfStep(this.stages, outcomes, { chain, step, seed }),
    ).decide(count);
  }

  private isInRace(chain: number, outcomes: Outcome[][]): boolean {
    if (chain === 0) return true;
    const [first, own] = [0, chain].map((at) => mean(lastKept(this.startOf(at, outcomes)).losses));
    return own - first <= REACH * Math.abs(first);
  }

  private trial(candidates: () => Candidate[], fold: number): Unit {
    return {
      compute: () => {
        const value = candidates().map((candidate) => tryOnFold(this.context, candidate, fold) ?? null);
        return { evaluations: value.length, value };
      },
    };
  }
}

export const racing: Method<AutoSettings, AutoAnswer> = {
  stages: stagesOf,
  start: (context) => new Racing(context),
};
