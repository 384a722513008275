import type { Notation } from "../../core/programs/notation.ts";
import { treeText } from "../../core/programs/notation.ts";
import type { Operator } from "../../core/programs/tree.ts";
import { isInput } from "../../core/programs/tree.ts";
import { freeNames } from "../../core/table/table.ts";
import type { Exporter } from "../../export/exporter.ts";
import type { Script, Value } from "../../export/python.ts";
import { Code, literal, tuple } from "../../export/python.ts";
import type { Piece } from "./python.ts";
import { CELLS, OPERATIONS, STATISTICS, TRANSFORMER } from "./python.ts";
import { PERIODS } from "./search/cells.ts";
import type { ConstructStep } from "./search/index.ts";
import { sourceText } from "./search/names.ts";
import type { CellSource, Statistic } from "./search/sources.ts";
import { isStatistic } from "./search/sources.ts";

const CALLS: Partial<Record<Operator, string>> = {
  divide: "over",
  log: "ln",
  min: "numpy.minimum",
  max: "numpy.maximum",
};

const text = (value: Value): string => literal(value).flat();

function cellCode(source: CellSource, script: Script): string {
  const cells = `table[${text(source.column)}]`;
  const using = (code: string, ...pieces: Piece[]): string => {
    for (const piece of pieces) script.define(...piece);
    return code;
  };
  switch (source.kind) {
    case "number":
      return cells;
    case "gap":
      return `${cells} - table[${text(source.since)}]`;
    case "part":
      return using(`part(${cells}, ${text(source.part)})`, CELLS.part);
    case "wave":
      return using(
        `wave(part(${cells}, ${text(source.part)}), ${source.turns}, ${PERIODS[source.part]}, ${text(source.cosine)})`,
        CELLS.part,
        CELLS.wave,
      );
    case "level":
      return using(`is_level(${cells}, ${text(source.level)})`, CELLS.level);
    case "measure":
      return using(`measure(${cells}, ${text(source.measure)})`, CELLS.measure);
    case "word":
      return using(`[${text(source.word)} in words_of(cell) for cell in ${cells}]`, CELLS.words);
  }
}

function statisticCode(source: Statistic, script: Script): Code {
  for (const piece of [CELLS.level, STATISTICS.target]) script.define(...piece);
  if ("keys" in source) {
    const { kind: _, keys, ...keywords } = source;
    if (keys.some(({ part }) => part)) script.define(...CELLS.part);
    script.define(...STATISTICS.groups);
    return script.call(
      "GroupStatistic",
      keywords,
      keys.map(({ column, part }) => tuple(column, part ?? null)),
    );
  }
  const { kind, ...keywords } = source;
  if (kind === "score") script.define(...CELLS.words);
  script.define(...STATISTICS[kind]);
  return script.call(kind === "score" ? "LinearScore" : "NearestMean", keywords);
}

function dictionary(entries: [string, Code][]): Code {
  return new Code(
    "{",
    entries.map(([key, { open, items, close }]) => new Code(`${text(key)}: ${open}`, items, close)),
    "}",
  );
}

export const exportConstruction: Exporter<ConstructStep> = (
  { sources, columns },
  { script, recipe, position },
) => {
  if (columns.length === 0) return {};
  const names = freeNames(
    sources.map((source) => sourceText(source, recipe.target.name)),
    [],
  );
  const leaves = sources.map((source, at) =>
    isStatistic(source) ? `learnt[${text(names[at])}]` : cellCode(source, script),
  );
  const notation: Notation = {
    // Formulas compute in 32-bit floats.
    input: (leaf) => `float32(${leaves[leaf]})`,
    signs: { add: "+", subtract: "-", multiply: "*" },
    nameOf(operator) {
      if (OPERATIONS[operator]) script.define(...OPERATIONS[operator]);
      return script.name(CALLS[operator] ?? operator).open;
    },
  };
  const made = columns.map(({ name, tree, decimals, range = [] }): [string, Code] => [
    name,
    script.call(
      "finish",
      {},
      new Code(isInput(tree) ? leaves[tree.input] : treeText(tree, notation)),
      decimals,
      ...range,
    ),
  ]);
  const maker = position > 0 ? `new_columns_${position + 1}` : "new_columns";
  script.define(...TRANSFORMER);
  script.defineReturning(`${maker}(table, learnt)`, dictionary(made));
  const statistics = dictionary(
    sources.flatMap((source, at): [string, Code][] =>
      isStatistic(source) ? [[names[at], statisticCode(source, script)]] : [],
    ),
  );
  const time = sources.some(isStatistic) ? recipe.training.timeColumn : undefined;
  return {
    before: [["construct", script.call("Construct", { time }, new Code(maker), statistics)]],
    reads: time === undefined ? [] : [time],
  };
};
