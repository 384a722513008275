import { gather } from "../../numeric/arrays.ts";
import type { Settings } from "../../settings.ts";
import { foldWinnersMethod } from "../fold-winners.ts";
import { predictWith } from "../model.ts";
import type { Task } from "../task.ts";
import { paperWeighting } from "./paper.ts";
import type { Weighting } from "./weighting.ts";

export const weighting: Task<Settings, Weighting> = {
  methods: {
    paper: foldWinnersMethod(paperWeighting),
  },
  predict: (finding, rows) =>
    predictWith(finding, rows, { weights: gather(finding.answer.weights, finding.dataset.labelled) }),
};
