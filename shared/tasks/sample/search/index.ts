import type { Task } from "../../../core/chain/task-search.ts";
import type { Predictions } from "../../../core/learners/learner.ts";
import { foldWinnersMethod } from "../../../core/methods/fold-winners.ts";
import type { MethodContext } from "../../../core/methods/method.ts";
import { predictWith } from "../../../core/methods/scoring.ts";
import { directMethod } from "../../../core/methods/units.ts";
import { policyMethod } from "../../../core/policy/search.ts";
import {
  cleaningMethod,
  editedNeighbours,
  fillAndCleanMethod,
  fillClasses,
  tomekLinks,
  unchanged,
} from "../../../core/resampling/classics.ts";
import { type Sample, type SamplingSettings, withSynthetic } from "../../../core/resampling/sample.ts";
import type { NewRows } from "../../../core/table/held-out.ts";
import { paperSampling } from "./paper.ts";
import { samplingPolicy } from "./policy.ts";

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
