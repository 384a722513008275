import type { Searches } from "../chain/task-search.ts";
import { learners } from "../learners/registry.ts";
import type { Method, Stage } from "../methods/method.ts";
import { sum } from "../numeric/arrays.ts";
import type { Settings } from "../settings.ts";

/** A task, or a chain of them, on one table. The first step's settings say what the data means. */
export interface Design {
  steps: Settings[];
  searches: Searches;
  /** The verdict comes from the user's own test rows, and needs no outer folds. */
  tested?: boolean;
}

/**
 * A stage of one step, run once for the answer and once more in each outer fold: the replicas, whose
 * units follow one another. The verdict's stage comes last, and belongs to no step.
 */
export interface DesignStage extends Stage {
  step?: number;
  /** Its place among its method's stages. */
  position: number;
  unitsAReplica: number;
}

/** Fits that a check makes, for the answer and its baselines. */
const FITS_A_CHECK = 10;
const MOST_SERIAL_SHARE = 0.7;
/** So few units gain less from threads than they lose, since each thread prepares the same table. */
const MOST_SERIAL_UNITS = 3;
/** A closed-form learner reads so many cells in about the time that threads take to start and warm up. */
const MOST_BRIEF_CELLS = 5e8;

export function methodOf({ task, method }: Settings, searches: Searches): Method {
  return searches[task].methods[method];
}

export function outerFoldsOf({ steps, tested }: Design): number {
  return tested ? 0 : steps[0].check;
}

export function stagesOf(design: Design): DesignStage[] {
  const outerFolds = outerFoldsOf(design);
  const stages: DesignStage[] = design.steps.flatMap((settings, step) =>
    methodOf(settings, design.searches)
      .stages(settings)
      .map((stage, position) => ({
        ...stage,
        step,
        position,
        unitsAReplica: stage.units,
        units: stage.units * (1 + outerFolds),
      })),
  );
  const checks = design.tested ? 1 : outerFolds;
  const rivals = sum(
    design.steps.map((settings) => design.searches[settings.task].rivalEvaluations?.(settings) ?? 0),
  );
  if (checks > 0)
    stages.push({
      name: "verdict",
      units: checks,
      evaluations: FITS_A_CHECK + rivals,
      position: 0,
      unitsAReplica: 1,
    });
  return stages;
}

/** In whole fits of the user's model. */
export function workOf(stages: Stage[]): number {
  return sum(stages.map(({ units, evaluations, cost = 1 }) => units * evaluations * cost));
}

/** Threads each load and compile the same code. That does not pay if the job is brief, or if they would mostly wait. */
export function gainsFromThreads(design: Design, cells: number): boolean {
  const stages = stagesOf(design);
  const serial = stages.filter(
    ({ units, unitsAReplica, indivisible }) =>
      indivisible && units === unitsAReplica && units <= MOST_SERIAL_UNITS,
  );

  const onlyRefits = design.steps.every(
    (step) => learners[step.model].closedForm && methodOf(step, design.searches).onlyRefits && !step.time,
  );
  const isBrief = onlyRefits && workOf(stages) * cells <= MOST_BRIEF_CELLS;
  return !isBrief && workOf(serial) <= MOST_SERIAL_SHARE * workOf(stages);
}
