import type { TaskSearch } from "../../../core/chain/task-search.ts";
import { foldWinnersMethod } from "../../../core/methods/fold-winners.ts";
import type { Method } from "../../../core/methods/method.ts";
import { directMethod } from "../../../core/methods/units.ts";
import { answerAgain } from "../../../core/policy/again.ts";
import type { Policy, PolicyFinding } from "../../../core/policy/policy.ts";
import { policyMethod } from "../../../core/policy/search.ts";
import {
  cleaningMethod,
  fillAndCleanMethod,
  fillClasses,
  unchanged,
} from "../../../core/resampling/classics.ts";
import { editedNeighbours, tomekLinks } from "../../../core/resampling/cleaners.ts";
import type { Sample } from "../../../core/resampling/sample.ts";
import { resampled } from "../../../core/resampling/sample.ts";
import { rebalancingRivals } from "../../../core/verdict/rebalancing.ts";
import { paperSampling } from "./paper.ts";
import { samplingPolicy } from "./policy.ts";
import type { SamplingSettings } from "./settings.ts";

export interface SampleStep {
  task: "sample";
  method: string;
  underSampleOnly: boolean;
  policy?: Policy;
}

const methods: Record<string, Method<SamplingSettings, Sample>> = {
  policy: policyMethod(samplingPolicy),
  paper: foldWinnersMethod(paperSampling),
  none: directMethod(({ dataset }) => unchanged(dataset)),
  tomek: cleaningMethod(tomekLinks),
  enn: cleaningMethod(editedNeighbours),
  smote: directMethod((context) => fillClasses(context)),
  borderline: directMethod((context) => fillClasses(context, true)),
  "smote-tomek": fillAndCleanMethod(tomekLinks),
  "smote-enn": fillAndCleanMethod(editedNeighbours),
};

export const search: TaskSearch<SamplingSettings, Sample & PolicyFinding, SampleStep> = {
  methods,
  fit: ({ dataset, answer, settings: { method, underSampleOnly } }) => ({
    step: { task: "sample", method, underSampleOnly, policy: answer.policy },
    training: resampled(dataset, answer),
  }),
  refit(step, context) {
    const { method, underSampleOnly } = step;
    const settings = { ...context.settings, method, underSampleOnly };
    const own = { ...context, settings };
    return { ...own, answer: answerAgain(step, own, { scheme: samplingPolicy, methods }) };
  },
  rivals: rebalancingRivals,
};
