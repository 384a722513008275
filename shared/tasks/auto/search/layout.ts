// Where the stages of each chain's steps lie among the job's.

import { methodOf } from "../../../core/experiment/layout.ts";
import type { Outcome, Stage } from "../../../core/methods/method.ts";
import type { AutoSettings } from "./settings.ts";
import { PARTS } from "./step.ts";

/** A trial on one fold costs about as much as this many of a search's candidates. */
const FITS_A_TRIAL = 3;

export interface AutoStage extends Stage {
  chain: number;
  /** Absent for the trial of the model with no step. */
  step?: number;
  /** Its place among its step's stages. The step's trial, which comes last, has none. */
  position?: number;
  /** The seeds' units follow one another. */
  unitsASeed: number;
}

/** First a trial for each chain's model with no step. Then each step's own stages, and its trial. */
export function stagesOf({ chains, folds }: AutoSettings): AutoStage[] {
  const trial = {
    name: "trial",
    units: folds,
    unitsASeed: folds,
    evaluations: FITS_A_TRIAL,
    indivisible: true,
  };
  const later = chains.flatMap(({ model, steps }, chain) =>
    steps.flatMap(({ role, settings, pooling }, step) => {
      const stages = (settings ? methodOf(settings, PARTS).stages(settings) : []).map((stage, position) => ({
        ...stage,
        name: `${model} ${role} ${stage.name}`,
        units: (pooling?.seeds ?? 1) * stage.units,
        unitsASeed: stage.units,

        position,
      }));
      return [...stages, trial].map((stage) => ({ ...stage, chain, step }));
    }),
  );
  return [...chains.map((_, chain) => ({ ...trial, chain })), ...later];
}

/** One seed's outcomes, for each of a step's stages that is done. */
export function outcomesOfStep(
  stages: AutoStage[],
  outcomes: Outcome[][],
  wanted: { chain: number; step: number; seed: number },
): Outcome[][] {
  return outcomes.flatMap((own, at) => {
    const { chain, step, unitsASeed } = stages[at];
    if (chain !== wanted.chain || step !== wanted.step) return [];
    return [own.slice(wanted.seed * unitsASeed, (wanted.seed + 1) * unitsASeed)];
  });
}
