import type { Task } from "../../../core/chain/task-search.ts";
import { foldWinnersMethod } from "../../../core/methods/fold-winners.ts";
import { predictWith } from "../../../core/methods/scoring.ts";
import { directMethod } from "../../../core/methods/units.ts";
import { anovaF, chiSquared, mutualInformation } from "../../../core/operators/filters.ts";
import { distributedSelection } from "./distributed.ts";
import { filterMethod } from "./filters.ts";
import { paperSelection } from "./paper.ts";
import type { Selection, SelectionSettings } from "./selection.ts";
import { sequentialSelection } from "./sequential.ts";
import { voting } from "./votes.ts";

export const selection: Task<SelectionSettings, Selection> = {
  methods: {
    votes: voting,
    paper: foldWinnersMethod(paperSelection),
    "distributed-ga": distributedSelection,
    sequential: sequentialSelection,
    anova: filterMethod(anovaF),
    chi2: filterMethod(chiSquared),
    "mutual-information": filterMethod(mutualInformation),
    none: directMethod(({ dataset }) => ({ features: new Uint8Array(dataset.features.length).fill(1) })),
  },
  predict: (finding, rows) => predictWith(finding, rows, { features: finding.answer.features }),
  narrow: ({ dataset, answer }) => ({
    ...dataset,
    features: dataset.features.filter((_, feature) => answer.features[feature]),
  }),
};
