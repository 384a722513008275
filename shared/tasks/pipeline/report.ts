import type { ParameterValues } from "../../core/parameters.ts";
import { alignColumns, count, figure } from "../../core/wording.ts";
import type { Section } from "../../report/section.ts";
import type { PipelineAnswer } from "./search/method.ts";
import { leavesAsIs, type Pipeline, type PipelineSettings, STEP_OF } from "./search/pipeline.ts";
import { STEP_NAMES, type StepLetter } from "./search/prototypes.ts";

export interface PipelineChanges extends Omit<PipelineAnswer, "fitted"> {
  columns: { numbers: number; categories: number; made: number };
}

function settingsText(settings: ParameterValues): string {
  return Object.entries(settings)
    .map(([name, value]) => `${name}=${value}`)
    .join(" ");
}

function operatorsText({ operations }: Pipeline): string {
  return operations.map(({ operator }) => operator).join(", ") || "none";
}

function stepRows(
  { pipeline, columns }: PipelineChanges,
  { model, modelOptions }: PipelineSettings,
): string[][] {
  const { impute, fillsCategories, encode } = pipeline.intake;
  const blanks = fillsCategories ? "a blank is the commonest level" : "a blank is a level";
  const changed = Object.fromEntries(
    Object.entries(pipeline.modelOptions).filter(([name, value]) => value !== modelOptions[name]),
  );
  const modelRow = ["model", model, settingsText(changed) || "its settings as they were"];
  if (leavesAsIs(pipeline)) return [modelRow];
  return [
    ...(columns.numbers > 0 ? [[STEP_NAMES.I, impute, ""]] : []),
    ...(columns.categories > 0 ? [[STEP_NAMES.E, encode, blanks]] : []),
    ...pipeline.operations.map(({ operator, ...settings }) => [
      STEP_NAMES[STEP_OF[operator]],
      operator,
      settingsText(settings),
    ]),
    modelRow,
  ];
}

export function pipelineSections(changes: PipelineChanges, settings: PipelineSettings): Section[] {
  const { metric } = settings;
  const { pipeline, columns, baseline, prototypes, score } = changes;
  const rebalances = pipeline.operations.some(({ operator }) => STEP_OF[operator] === "R");
  const scores = [
    ...(baseline === undefined ? [] : [{ label: "untouched", steps: "none", value: baseline }]),
    ...prototypes.map((best) => ({
      label: Array.from(best.prototype, (letter) => STEP_NAMES[letter as StepLetter]).join(", "),
      steps: operatorsText(best.pipeline),
      value: best.score,
    })),
    { label: "final", steps: operatorsText(pipeline), value: score },
  ];
  return [
    {
      heading: leavesAsIs(pipeline)
        ? "No preprocessing scored better than the table as it is"
        : `The pipeline makes ${count(columns.made, "column")} from ${columns.numbers + columns.categories}`,
      text: rebalances
        ? "Rebalancing belongs to training: the export does it, and the data file keeps every row."
        : undefined,
      code: alignColumns(stepRows(changes, settings)).join("\n"),
      brief: true,
    },
    {
      heading: "The best of each order of steps",
      text: "These are the search's own scores, all before tuning but the final one. It saw these rows, so they are optimistic.",
      table: {
        header: ["steps", "operators", metric],
        rows: scores.map(({ label, steps, value }) => [label, steps, figure(value)]),
      },
      chart: {
        kind: "bars",
        axis: metric,
        bars: scores.map(({ label, value }) => ({ label, value, series: metric })),
      },
    },
  ];
}
