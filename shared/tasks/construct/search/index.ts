import { columnsOfMatrix } from "../../../core/chain/chain.ts";
import type { Answered, FittedStep, TaskSearch } from "../../../core/chain/task-search.ts";
import { lazily } from "../../../core/lazily.ts";
import { range, tally } from "../../../core/numeric/arrays.ts";
import type { Settings } from "../../../core/settings.ts";
import { inputColumns } from "../../../core/table/dataset.ts";
import { namesOf } from "../../../core/table/table.ts";
import type { ConstructAnswer } from "./answer.ts";
import type { Construction } from "./columns.ts";
import { columnMaker } from "./columns.ts";
import { evolvedColumns } from "./method.ts";
import type { ConstructContext, ConstructSettings } from "./settings.ts";
import type { Statistic } from "./sources.ts";
import { columnsRead, isStatistic } from "./sources.ts";
import { crossFit, fittingSplits, learningOf, readerOf } from "./statistics.ts";

export interface ConstructStep extends Construction {
  task: "construct";
  /** The table's features that stay. */
  keeps: string[];
}

function fit(answered: Answered<Settings, ConstructAnswer>): FittedStep<ConstructStep> {
  const { dataset, answer } = answered;
  const { sources, columns, replaced } = answer;
  const { features, labelled, target } = dataset;
  const rows = range(target.values.length);
  const isLabelled = tally(labelled, rows.length);
  // The rows of an outer fold that are held out get no values here.
  const unlabelled = rows.filter((row) => !isLabelled[row] && Number.isNaN(target.values[row]));
  const splitsFor = fittingSplits(answered, unlabelled);
  const tables: unknown[] = [];
  const leaves = sources.map((source) => {
    const learning = isStatistic(source) ? learningOf(source, dataset) : undefined;
    tables.push(learning?.tableOf(labelled) ?? null);
    return learning
      ? crossFit(learning, splitsFor(source as Statistic), rows.length)
      : readerOf(source, null)({ columns: inputColumns(dataset), rows });
  });
  const kept = features.filter(({ name }) => !replaced.includes(name));
  const made = columnsOfMatrix(columnMaker(answer)(leaves, rows.length), namesOf(columns));
  return {
    step: { task: "construct", sources, columns, keeps: namesOf(kept) },
    training: { ...dataset, features: [...kept, ...made] },
    tables: sources.some(isStatistic) ? tables : undefined,
    holdsRows: sources.some(({ kind }) => kind === "neighbours"),
  };
}

export const search: TaskSearch<ConstructSettings, ConstructAnswer, ConstructStep> = {
  methods: { evolve: evolvedColumns },
  fit,
  refit({ sources, columns, keeps }, context) {
    const replaced = namesOf(context.dataset.features).filter((name) => !keeps.includes(name));
    return { ...(context as ConstructContext), answer: { sources, columns, replaced, worths: [], cut: 0 } };
  },
  transformOf(step, tables) {
    const { sources, columns, keeps } = step;
    const readers = lazily(() =>
      sources.map((source, at) => readerOf(source, (tables as unknown[] | null)?.[at])),
    );
    const maker = columnMaker(step);
    return {
      keeps,
      reads: [...new Set(sources.flatMap(columnsRead))],
      makes: namesOf(columns),
      usesTables: sources.some(isStatistic),
      make: (rows) =>
        maker(
          readers().map((read) => read(rows)),
          rows.rows.length,
        ),
    };
  },
  rivals: () => ({}),
};
