import * as z from "zod";
import { TUNED } from "../../core/metrics/scorers.ts";
import type { Exporter } from "../../export/exporter.ts";
import { oneOf, texts, wholeNumber } from "../../options/validation.ts";
import type { TaskDefinition } from "../definition.ts";
import { EFFORTS } from "./efforts.ts";
import { planChains } from "./plan.ts";
import type { AutoChanges } from "./report.ts";
import { autoAccount, autoChanges, autoSections } from "./report.ts";
import { search } from "./search/index.ts";
import type { AutoAnswer } from "./search/method.ts";
import type { AutoSettings } from "./search/settings.ts";
import type { AutoStep } from "./search/step.ts";

const options = z.object({
  effort: oneOf("effort", EFFORTS, "How much work to do (default: normal)"),
  maxColumns: wholeNumber(1, 1e9).describe(
    "The greatest number of the table's columns that the model may need",
  ),
  keep: texts.describe("Columns that must not be dropped"),
});

const stepSchema = z.object({
  task: z.literal("auto"),
  logTarget: z.object({ shift: z.number(), factor: z.number(), most: z.number() }).optional(),
});

const exportStep: Exporter<AutoStep> = ({ logTarget }, { script }) => {
  if (!logTarget) return {};
  const { shift, factor, most } = logTarget;
  script.define(
    `def to_logarithm(y):\n    return log(y + ${shift})\n\n\ndef from_logarithm(y):\n    return minimum(${most}, ${factor} * exp(y) - ${shift})`,
    "numpy.exp numpy.log numpy.minimum",
  );
  return {
    around: (regressor) =>
      script.call("sklearn.compose.TransformedTargetRegressor", {
        regressor,
        func: script.name("to_logarithm"),
        inverse_func: script.name("from_logarithm"),
        check_inverse: false,
      }),
  };
};

export const autoTask: TaskDefinition<AutoSettings, AutoAnswer, AutoStep, AutoChanges, typeof options> = {
  description: "Try the other tasks' steps and the model's settings, and keep what helps",
  search,
  mostNewColumns: ({ effort }) => EFFORTS[effort].mostNew,
  options,
  presets: {},
  defaults: ({ target }, { effort = "normal" }) => ({
    method: "race",
    effort,
    folds: EFFORTS[effort].folds,
    trialRows: EFFORTS[effort].trialRows,
    threshold: target.classes.length === 2 ? TUNED : undefined,
    // Every job's settings need these, but they are unused here, since each step has its own.
    optimizer: "ga",
    population: 10,
    runs: 1,
    evaluations: 1,
    chains: [],
  }),
  check: (dataset, settings, resolve) => ({ ...settings, chains: planChains(dataset, settings, resolve) }),
  readsSpare: ({ maxColumns }) => maxColumns === undefined,
  plansItself: true,
  stepSchema,
  changes: autoChanges,
  sections: autoSections,
  account: autoAccount,
  exportStep,
};
