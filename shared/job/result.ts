import { flipSign } from "../core/metrics/metric.ts";
import { metrics } from "../core/metrics/registry.ts";
import { gather, mean, sum } from "../core/numeric/arrays.ts";
import type { Settings } from "../core/settings.ts";
import type { Dataset } from "../core/table/dataset.ts";
import type { Answer } from "../core/tasks/task.ts";
import type { Reduction } from "./reduce.ts";
import { VERSION } from "./version.ts";

export const WEIGHT_COLUMN = "sample_weight";

/** One class, or for regression the whole table. */
export interface GroupChange {
  class?: string;
  rows: number;
  /** The group's rows after sampling, or its total weight. */
  after: number;
}

export type Changes =
  | { task: "select"; columns: { name: string; kept: boolean; shareOfRuns: number }[] }
  | { task: "sample"; rowsDropped: number; rowsCopied: number; groups: GroupChange[] }
  | { task: "weight"; meanWeight: number; groups: GroupChange[] };

export interface Result {
  format: "evoprep-result";
  version: 1;
  release: string;
  digest: string;
  /** The mean over the folds of the best run's score. The search chose by it, so it is optimistic. */
  score: number;
  evaluations: number;
  failures: number;
  options: Settings;
  table: {
    rows: number;
    rowsWithoutTarget: number;
    features: number;
    classes: string[];
    positiveClass?: string;
  };
  changes: Changes;
  searches: { fold: number; run: number; score: number | null; generations: number }[];
}

function groupChanges({ target, labelled }: Dataset, amounts: ArrayLike<number>): GroupChange[] {
  const changeOf = (rows: Int32Array): GroupChange => ({
    rows: rows.length,
    after: sum(gather(amounts, rows)),
  });
  if (target.problem === "regression") return [changeOf(labelled)];
  return target.classes.map((name, label) => ({
    class: name,
    ...changeOf(labelled.filter((row) => target.values[row] === label)),
  }));
}

function changesOf(dataset: Dataset, answer: Answer): Changes {
  switch (answer.task) {
    case "select":
      return {
        task: answer.task,
        columns: dataset.features.map(({ name }, feature) => ({
          name,
          kept: answer.features[feature] === 1,
          shareOfRuns: answer.votes[feature],
        })),
      };
    case "sample":
      return {
        task: answer.task,
        rowsDropped: answer.counts.filter((count) => count === 0).length,
        rowsCopied: answer.counts.filter((count) => count > 1).length,
        groups: groupChanges(dataset, answer.counts),
      };
    case "weight":
      return {
        task: answer.task,
        meanWeight: mean(answer.weights),
        groups: groupChanges(dataset, answer.weights),
      };
  }
}

export function resultOf({ experiment, outcomes, answer, score, digest }: Reduction): Result {
  const { settings, dataset } = experiment;
  const { target, labelled, features } = dataset;
  return {
    format: "evoprep-result",
    version: 1,
    release: VERSION,
    digest,
    score,
    evaluations: sum(outcomes.map(({ evaluations }) => evaluations)),
    failures: sum(outcomes.map(({ failures }) => failures)),
    options: settings,
    table: {
      rows: target.values.length,
      rowsWithoutTarget: target.values.length - labelled.length,
      features: features.length,
      classes: target.classes,
      positiveClass: target.classes.length === 2 ? target.classes[target.positive] : undefined,
    },
    changes: changesOf(dataset, answer),
    searches: outcomes.map(({ best, generations }, search) => {
      const { fold, run } = experiment.place(search);
      return {
        fold: fold + 1,
        run: run + 1,
        score: best ? flipSign(metrics[settings.metric], best.loss) : null,
        generations,
      };
    }),
  };
}

/** Each search's best, mean and worst score by generation, as rows under a header. */
export function historyOf({ experiment, outcomes }: Reduction): string[][] {
  const metric = metrics[experiment.settings.metric];
  const rows = outcomes.flatMap(({ history }, search) => {
    const { fold, run } = experiment.place(search);
    return history.points.map(({ generation, best, mean, worst }) =>
      [fold + 1, run + 1, generation + 1, ...[best, mean, worst].map((loss) => flipSign(metric, loss))].map(
        String,
      ),
    );
  });
  return [["fold", "run", "generation", "best", "mean", "worst"], ...rows];
}
