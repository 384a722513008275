import { range } from "../../core/numeric/arrays.ts";
import { CHECKPOINTS, FAILURES, OUTCOMES, parseCheckpointName } from "../keys.ts";
import type { Store } from "../store.ts";
import type { Units } from "../units.ts";

/** How far a job has got, read from the store alone. */
export interface Survey {
  /** Units with no outcome yet, in order, but for those of failed cells. */
  unfinished: number[];
  /** The generation of each unit's latest checkpoint. */
  latest: Map<number, number>;
  failedCells: Set<number>;
}

export interface JobProgress {
  evaluations: number;
  totalEvaluations: number;
  /** These count the steps between searches too. */
  searchesDone: number;
  searches: number;
}

export async function survey(store: Store, units: Units): Promise<Survey> {
  const [outcomes, checkpoints, failures] = await Promise.all(
    [OUTCOMES, CHECKPOINTS, FAILURES].map((folder) => store.list(folder)),
  );
  const finished = new Set(outcomes.map(Number));
  const failedCells = new Set(failures.map(Number));
  const latest = new Map<number, number>();
  for (const { unit, generation } of checkpoints.map(parseCheckpointName)) {
    latest.set(unit, Math.max(generation, latest.get(unit) ?? 0));
  }
  const unfinished = [...range(units.count)].filter(
    (unit) => !finished.has(unit) && !failedCells.has(units.spanOf(unit).cell),
  );
  return { unfinished, latest, failedCells };
}

/** `scoredIn` gives the candidates that an unfinished unit has behind it. */
export function progressOf(units: Units, unfinished: number[], scoredIn = (_unit: number) => 0): JobProgress {
  let [total, left] = [0, 0];
  for (const { start, end, evaluations, cost } of units.spans) total += (end - start) * evaluations * cost;
  for (const unit of unfinished) {
    const { evaluations, cost } = units.spanOf(unit);
    left += Math.max(0, evaluations - scoredIn(unit)) * cost;
  }
  return {
    evaluations: Math.round(Math.max(0, total - left)),
    totalEvaluations: Math.round(total),
    searchesDone: units.count - unfinished.length,
    searches: units.count,
  };
}
