import { predictAfter } from "../../../core/chain/fitted-learner.ts";
import type { Rivals, TaskSearch } from "../../../core/chain/task-search.ts";
import { foldWinnersMethod } from "../../../core/methods/fold-winners.ts";
import { directMethod } from "../../../core/methods/units.ts";
import { anovaF, chiSquared, mutualInformation } from "../../../core/operators/filters.ts";
import { namesOf } from "../../../core/table/table.ts";
import { distributedSelection } from "./distributed.ts";
import { filterMethod, sizedFilter } from "./filters.ts";
import { paperSelection } from "./paper.ts";
import type { Selection, SelectionContext, SelectionSettings } from "./selection.ts";
import { narrowed } from "./selection.ts";
import { sequentialSelection } from "./sequential.ts";
import { voting } from "./votes.ts";

export interface SelectStep {
  task: "select";
  columns: string[];
}

export const search: TaskSearch<SelectionSettings, Selection, SelectStep> = {
  methods: {
    votes: voting,
    paper: foldWinnersMethod(paperSelection),
    "distributed-ga": distributedSelection,
    sequential: sequentialSelection,
    anova: filterMethod(anovaF),
    "anova-cv": directMethod(sizedFilter),
    chi2: filterMethod(chiSquared),
    "mutual-information": filterMethod(mutualInformation),
    none: directMethod(({ dataset }) => ({ features: new Uint8Array(dataset.features.length).fill(1) })),
  },
  fit({ dataset, answer }) {
    const training = narrowed(dataset, answer.features);
    return { step: { task: "select", columns: namesOf(training.features) }, training };
  },
  refit({ columns }, context) {
    const kept = new Set(columns);
    const features = Uint8Array.from(context.dataset.features, ({ name }) => +kept.has(name));
    return { ...(context as SelectionContext), answer: { features } };
  },
  transformOf: ({ columns }) => ({ keeps: columns, reads: [], makes: [] }),
  rivals({ untouched, rows }, { settings }): Rivals {
    if (["none", "anova-cv"].includes(settings.method)) return {};
    const { keep, minColumns, maxColumns } = settings.asked.step;
    const kept = (): Uint8Array => sizedFilter({ ...untouched, settings }).features;
    return {
      "an ANOVA filter": {
        job: { task: "select", method: "anova-cv", keep, minColumns, maxColumns },
        predict: () => predictAfter(untouched, narrowed(untouched.dataset, kept()), rows),
      },
    };
  },
};
