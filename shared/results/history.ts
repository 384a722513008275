// Each search's scores by generation, for history.csv and the report's convergence charts.

import type { Finding } from "../core/chain/task-search.ts";
import { methodOf } from "../core/experiment/layout.ts";
import { flipScore } from "../core/methods/units.ts";
import { metrics } from "../core/metrics/registry.ts";
import type { GenerationLosses } from "../core/search/history.ts";
import { formatCsv } from "../formats/csv-writing.ts";
import { searches } from "../tasks/registry.ts";

/** One search's best, mean and worst score by generation. */
export interface SearchHistory {
  task: string;
  stage: string;
  metric: string;
  higherIsBetter: boolean;
  search: number;
  points: GenerationLosses[];
}

export function historiesOf({ settings, outcomes }: Finding): SearchHistory[] {
  const stages = methodOf(settings, searches).stages(settings);
  return outcomes.flatMap((ofStage, stage) =>
    ofStage.flatMap((outcome, index) => {
      if (!("history" in outcome)) return [];
      const { name, metric = settings.metric } = stages[stage];
      // A stage may maximise a score of its own, which is not in the registry of metrics.
      const sign = Object.hasOwn(metrics, metric) ? flipScore({ ...settings, metric }, 1) : -1;
      const scoreOf = (loss: number): number => sign * loss;
      const points = outcome.history.points.map(({ generation, best, mean, worst }) => ({
        generation: generation + 1,
        best: scoreOf(best),
        mean: scoreOf(mean),
        worst: scoreOf(worst),
      }));
      return {
        task: settings.task,
        stage: name,
        metric: settings.objective ?? metric,
        higherIsBetter: sign < 0,
        search: index + 1,
        points,
      };
    }),
  );
}

export function historyCsv(histories: SearchHistory[]): string {
  const rows = histories.flatMap(({ task, stage, metric, search, points }) =>
    points.map(({ generation, best, mean, worst }) =>
      [task, stage, search, metric, generation, best, mean, worst].map(String),
    ),
  );
  return formatCsv([["task", "stage", "search", "metric", "generation", "best", "mean", "worst"], ...rows]);
}
