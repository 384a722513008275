import { foldWinnersMethod } from "../fold-winners.ts";
import { predictWith } from "../model.ts";
import type { Task } from "../task.ts";
import { paperSampling } from "./paper.ts";
import { type Sample, type SamplingSettings, withSynthetic } from "./sampling.ts";

export const sampling: Task<SamplingSettings, Sample> = {
  methods: {
    paper: foldWinnersMethod(paperSampling),
  },
  predict({ answer: { counts, synthetic }, ...context }, rows) {
    const grown = synthetic ? withSynthetic(context.dataset, synthetic) : context.dataset;
    const dataset = { ...grown, labelled: grown.labelled.filter((row) => counts[row] !== 0) };
    const weights = Float64Array.from(dataset.labelled, (row) => counts[row] ?? 1);
    return predictWith({ ...context, dataset }, rows, { weights, repeated: true });
  },
};
