// Searches from other seeds validate on other rows and find other columns. Together they are steadier than any one.

import { best } from "../../../core/numeric/arrays.ts";
import { inputsUsed, renumbered, withInputs } from "../../../core/programs/tree.ts";
import type { ConstructAnswer } from "./answer.ts";

/** The answer that gained most, with the others' most useful columns up to `most` in all. */
export function pooled(answers: ConstructAnswer[], most: number): ConstructAnswer {
  const [first, ...others] = best(answers, answers.length, ({ columns, cut }) =>
    columns.length > 0 ? cut : -Infinity,
  );
  const sources = [
    ...new Map(answers.flatMap((answer) => answer.sources).map((source) => [JSON.stringify(source), source])),
  ];
  const keys = sources.map(([key]) => key);
  const entriesOf = (answer: ConstructAnswer) =>
    answer.columns.map((column, at) => ({
      column: {
        ...column,
        tree: withInputs(column.tree, (input) => keys.indexOf(JSON.stringify(answer.sources[input]))),
      },
      worth: answer.worths.at(at),
    }));
  const entries = entriesOf(first);
  const more = others.flatMap(entriesOf).filter(({ worth = 0 }) => worth > 0);
  for (const entry of best(more, more.length, ({ worth = 0 }) => worth))
    if (entries.length < most && entries.every(({ column }) => column.name !== entry.column.name))
      entries.push(entry);
  const ordered = best(entries, entries.length, ({ worth = -Infinity }) => worth);
  const used = inputsUsed(ordered.map(({ column }) => column.tree));
  return {
    ...first,
    sources: used.map((input) => sources[input][1]),
    columns: ordered.map(({ column }) => ({ ...column, tree: renumbered(column.tree, used) })),
    worths: ordered.flatMap(({ worth }) => worth ?? []),
  };
}
