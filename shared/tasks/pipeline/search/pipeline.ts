import type { MethodContext } from "../../../core/methods/method.ts";
import type { ParameterValues } from "../../../core/parameters.ts";
import type { PreparationChoice } from "../../../core/preparation/fit.ts";
import { NATIVE } from "../../../core/preparation/fit.ts";
import type { Settings } from "../../../core/settings.ts";

export interface PipelineSettings extends Settings {
  rules: string[];
  /** The user's own, or those that the rules give. */
  prototypes: string[];
  ranges: "paper" | "wide";
  splitting: "shuffled" | "in-order";
  /** Of the budget. */
  tuningShare: number;
  /** How many of the best pipelines have the model tuned for them. */
  finalists: number;
  /** The model's settings that are tuned. */
  tuned: string[];
}

export type PipelineContext = MethodContext<PipelineSettings>;

/** One of the steps N, D, F and R. */
export type Operation =
  | { operator: "standard"; centre: boolean; scale: boolean }
  | { operator: "power" }
  | { operator: "min-max" }
  | { operator: "robust"; tail: number; centre: boolean; scale: boolean }
  | { operator: "bins"; bins: number; strategy: string; encode: string }
  | { operator: "threshold"; threshold: number }
  | { operator: "pca"; components: number }
  | { operator: "best"; columns: number }
  | { operator: "pca+best"; components: number; columns: number }
  | { operator: "near-miss"; neighbours: number }
  | { operator: "smote"; neighbours: number; seed: number }
  | { operator: "condensed"; seed: number };

export type Operator = Operation["operator"];

/** An unfitted pipeline. A step that was left out has no operation. */
export interface Pipeline {
  intake: PreparationChoice;
  operations: Operation[];
  modelOptions: ParameterValues;
}

/** For a native learner, a pipeline may leave the table as it came. It then has no operations. */
export function leavesAsIs({ intake }: Pipeline): boolean {
  return intake.encode === NATIVE.encode;
}

export const STEP_OF: Record<Operator, "N" | "D" | "F" | "R"> = {
  standard: "N",
  power: "N",
  "min-max": "N",
  robust: "N",
  bins: "D",
  threshold: "D",
  pca: "F",
  best: "F",
  "pca+best": "F",
  "near-miss": "R",
  smote: "R",
  condensed: "R",
};

/**
 * N and D touch the numeric columns, which lead the matrix. Every column that F makes counts as numeric,
 * and the indicators of bins do not.
 */
export type NumericColumns = "given" | "all" | "none";

export function numericAfter(before: NumericColumns, operation: Operation): NumericColumns {
  if (STEP_OF[operation.operator] === "F") return "all";
  return operation.operator === "bins" && operation.encode === "one-hot" ? "none" : before;
}
