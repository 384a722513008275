import { figure } from "../../core/wording.ts";
import type { Section } from "../../report/section.ts";
import type { Result } from "../result.ts";

const MOST_CLASSES_SHOWN = 8;

export function coefficientSections({ model, table }: Result): Section[] {
  const scores = model?.coefficients?.slice(0, MOST_CLASSES_SHOWN) ?? [];
  if (scores.length === 0) return [];
  const rows = scores[0].columns.map(({ name }, column) => [
    name,
    ...scores.map(({ columns }) => figure(columns[column].coefficient)),
  ]);
  const unit =
    table.classes.length > 0
      ? "the log-odds"
      : model?.learnsLogarithm
        ? "the prediction's logarithm"
        : "the prediction";
  return [
    {
      heading: "The model's coefficients",
      text: `What one more of each column adds to ${unit}. A date counts in days. result.json has all the digits.`,
      brief: true,
      table: {
        header: ["column", ...scores.map((score) => score.class ?? "coefficient")],
        rows: [["(intercept)", ...scores.map(({ intercept }) => figure(intercept))], ...rows],
      },
    },
  ];
}

export function modelRemarks({ model, modelFailure, table }: Result): string[] {
  if (modelFailure)
    return [`There is no model.bin, as the model could not be fitted on all the rows: ${modelFailure}`];
  return [
    model?.threshold !== undefined &&
      `The model predicts "${table.positiveClass}" from a probability of ${figure(model.threshold)}.`,
    Boolean(model?.holdsRows) &&
      "This model needs its training rows, so model.bin holds them. Share it as you would the table.",
  ].filter((line) => line !== false);
}
