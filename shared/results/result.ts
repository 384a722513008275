import type { Recipe } from "../core/chain/recipe.ts";
import { untouchedOf } from "../core/chain/task-search.ts";
import type { Conclusion } from "../core/methods/method.ts";
import { metrics } from "../core/metrics/registry.ts";
import { sum } from "../core/numeric/arrays.ts";
import type { Settings } from "../core/settings.ts";
import { sparseCellsOf } from "../core/table/sparse.ts";
import { type Column, namesOf } from "../core/table/table.ts";
import type { Check } from "../core/verdict/check.ts";
import { type Verdict, verdictOf } from "../core/verdict/verdict.ts";
import { VERSION } from "../core/version.ts";
import { digestOf } from "../job/job.ts";
import type { Reduction } from "../job/reduce.ts";
import { definitions } from "../tasks/registry.ts";
import type { ModelSummary } from "./model.ts";
import { featuresUsed } from "./recipe.ts";

export type ResolvedOptions = Omit<Settings, "asked">;

export interface StepResult {
  options: ResolvedOptions;
  /**
   * The search chose by this score, so it is optimistic. It is null where a method scores nothing, and under
   * an objective it is that objective's value.
   */
  score: number | null;
  /** Each task has its own form. */
  changes: unknown;
  /** Where the optimizer traded score against size. */
  front?: Conclusion<unknown>["front"];
}

export interface Result {
  format: "evoprep-result";
  version: 2;
  release: string;
  digest: string;
  /** The last step's, or under `auto` its own. */
  score: number | null;
  /** Of the metric. */
  higherIsBetter: boolean;
  options: ResolvedOptions;
  /** All candidates that were scored, those of the outer folds included. */
  evaluations: number;
  failures: number;
  /** Why the first of them failed. */
  firstFailure?: string;
  table: {
    rows: number;
    rowsWithoutTarget: number;
    features: number;
    /** Those that the result reads, as they are or for new columns. */
    featuresUsed?: number;
    /** The share of blank cells in each feature that has any. */
    blanks?: { name: string; share: number }[];
    classes: string[];
    positiveClass?: string;
    /** Rows that copy an earlier row. */
    copies?: number;
  };
  steps: StepResult[];
  /** Absent where no model was kept: in a sweep, or if fitting it failed. */
  model?: ModelSummary;
  modelFailure?: string;
  /** How the result did on rows that the search never saw. Absent if that was not checked. */
  verdict?: Verdict;
  /** Hashes of the rows that the verdict scored, and of their folds. Ranking compares results by them. */
  scoredRows?: { rows: string; folds: string };
}

function optionsOf({ asked: _, ...options }: Settings): ResolvedOptions {
  return options;
}

function blankShare(column: Column): number {
  const sparse = sparseCellsOf(column);
  const cells = column.type === "number" ? (sparse ?? column).values : column.codes;
  let blanks = 0;
  for (let row = 0; row < cells.length; row++)
    blanks += +(column.type === "number" ? Number.isNaN(cells[row]) : cells[row] < 0);
  return blanks / (sparse ?? cells).length;
}

function scoredRowsOf(checks: Check[]): Result["scoredRows"] {
  const lines = checks.flatMap(({ rows, truth }) =>
    Array.from(rows, (row, at) => [row, truth.values[at], truth.weights?.[at] ?? 1]),
  );
  const rows = digestOf(Float64Array.from(lines.sort(([a], [b]) => a - b).flat()));
  return { rows, folds: digestOf([rows, checks.map(({ rows, blocks }) => [rows, blocks])]) };
}

export function resultOf({ findings, checks, outcomes, digest }: Reduction): Result {
  const { target, labelled, features } = findings[0].dataset;
  const steps = findings.map((finding, step) => ({
    options: optionsOf(finding.settings),
    score: finding.score ?? null,
    front: finding.front,
    changes: definitions[finding.settings.task].changes(
      finding,
      checks.length > 1 && !finding.isPart ? checks.map(({ steps }) => steps[step]) : [],
    ),
  }));
  const searches = outcomes.filter((outcome) => "failures" in outcome);
  const { score, options } = steps[findings.findLastIndex(({ isPart }) => !isPart)];
  return {
    format: "evoprep-result",
    version: 2,
    release: VERSION,
    digest,
    score,
    higherIsBetter: metrics[options.metric].higherIsBetter,
    options,
    evaluations: sum(outcomes.map(({ evaluations }) => evaluations)),
    failures: sum(searches.map(({ failures }) => failures)),
    firstFailure: searches.find(({ failures }) => failures > 0)?.firstFailure,
    table: {
      rows: target.values.length,
      rowsWithoutTarget: target.values.length - labelled.length,
      features: features.length,
      featuresUsed: featuresUsed({
        steps: findings.map(({ fitted }) => fitted().step) as Recipe["steps"],
        columns: namesOf(features),
      }).length,
      blanks: features
        .map((column) => ({ name: column.name, share: blankShare(column) }))
        .filter(({ share }) => share > 0),
      copies: options.copies,
      classes: target.classes,
      positiveClass: target.classes.length === 2 ? target.classes[target.positive] : undefined,
    },
    steps,
    verdict: verdictOf(untouchedOf(findings), checks, findings[0].ownGain),
    scoredRows: checks.length > 0 ? scoredRowsOf(checks) : undefined,
  };
}

/** Of the last step that selects columns. */
export function keptColumnsOf(steps: StepResult[]): string[] | undefined {
  return steps
    .map(({ options, changes }) => definitions[options.task]?.keptColumns?.(changes))
    .findLast(Boolean);
}
