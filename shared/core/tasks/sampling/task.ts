import type { MethodContext } from "../../experiment/method.ts";
import { directMethod } from "../../experiment/units.ts";
import type { Predictions } from "../../learners/learner.ts";
import type { NewRows } from "../../table/held-out.ts";
import { foldWinnersMethod } from "../fold-winners.ts";
import { predictWith } from "../model.ts";
import { policyMethod } from "../policy/search.ts";
import type { Task } from "../task.ts";
import {
  cleaningMethod,
  editedNeighbours,
  fillAndCleanMethod,
  fillClasses,
  tomekLinks,
  unchanged,
} from "./classics.ts";
import { paperSampling } from "./paper.ts";
import { samplingPolicy } from "./policy.ts";
import { type Sample, type SamplingSettings, withSynthetic } from "./sampling.ts";

export function predictSample(
  context: MethodContext,
  { counts, synthetic }: Sample,
  rows: NewRows,
): Predictions {
  const grown = synthetic ? withSynthetic(context.dataset, synthetic) : context.dataset;
  const dataset = { ...grown, labelled: grown.labelled.filter((row) => counts[row] !== 0) };
  const weights = Float64Array.from(dataset.labelled, (row) => counts[row] ?? 1);
  return predictWith(
    { ...context, dataset },
    rows,
    weights.some((count) => count > 1) ? { weights, repeated: true } : {},
  );
}

export const sampling: Task<SamplingSettings, Sample> = {
  methods: {
    policy: policyMethod(samplingPolicy),
    paper: foldWinnersMethod(paperSampling),
    none: directMethod(({ dataset }) => unchanged(dataset)),
    tomek: cleaningMethod(tomekLinks),
    enn: cleaningMethod(editedNeighbours),
    smote: directMethod((context) => fillClasses(context)),
    borderline: directMethod((context) => fillClasses(context, true)),
    "smote-tomek": fillAndCleanMethod(tomekLinks),
    "smote-enn": fillAndCleanMethod(editedNeighbours),
  },
  predict: (finding, rows) => predictSample(finding, finding.answer, rows),
};
