import { foldWinnersMethod } from "../fold-winners.ts";
import { predictWith } from "../model.ts";
import type { Task } from "../task.ts";
import { paperSelection } from "./paper.ts";
import type { Selection, SelectionSettings } from "./selection.ts";

export const selection: Task<SelectionSettings, Selection> = {
  methods: {
    paper: foldWinnersMethod(paperSelection),
  },
  predict: (finding, rows) => predictWith(finding, rows, { features: finding.answer.features }),
  narrow: ({ dataset, answer }) => ({
    ...dataset,
    features: dataset.features.filter((_, feature) => answer.features[feature]),
  }),
};
