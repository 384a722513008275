import type { Notation } from "../../../core/programs/notation.ts";
import { treeText } from "../../../core/programs/notation.ts";
import type { Tree } from "../../../core/programs/tree.ts";
import { isInput } from "../../../core/programs/tree.ts";
import { freeNames } from "../../../core/table/table.ts";
import type { Key, Source } from "./sources.ts";
import { columnsRead } from "./sources.ts";

/** A name gives the count of a longer list of columns. */
const MOST_NAMED = 4;

function keyText({ column, part }: Key): string {
  return part ? `${part} of ${column}` : column;
}

function listed(names: string[]): string {
  return names.length > MOST_NAMED ? `${names.length} columns` : names.join(", ");
}

export function sourceText(source: Source, target: string): string {
  const outcome =
    "label" in source && source.label !== undefined ? `rate of ${target} ${source.label}` : `mean ${target}`;
  switch (source.kind) {
    case "number":
      return source.column;
    case "level":
      return `${source.column} is ${source.level ?? "blank"}`;
    case "part":
      return keyText(source);
    case "wave":
      return `${source.cosine ? "cos" : "sin"} ${source.turns > 1 ? `${source.turns} × ` : ""}${keyText(source)}`;
    case "gap":
      return `days from ${source.since} to ${source.column}`;
    case "measure":
      return `${source.measure} of ${source.column}`;
    case "word":
      return `${source.column} has ${source.word}`;
    case "share":
      return `share of rows by ${source.keys.map(keyText).join(" and ")}`;
    case "mean":
      return `${source.column === undefined ? outcome : `mean ${source.column}`} by ${source.keys.map(keyText).join(" and ")}`;
    case "neighbours":
      return `${outcome}${source.per === undefined ? "" : ` per ${source.per}`} of ${source.count} nearest in ${listed(source.columns)}`;
    case "score":
      return `${source.multiplies ? "log-linear" : "linear"} score for ${source.label === undefined ? target : `${target} ${source.label}`} from ${source.logarithms.length > 0 ? "logs of " : ""}${listed([...new Set(columnsRead(source))])}`;
  }
}

/** Each column's formula in words. None is one of the `taken` names, in any letter case. */
export function namesFor(trees: Tree[], sources: Source[], target: string, taken: string[]): string[] {
  const texts = sources.map((source) => sourceText(source, target));
  const notation: Notation = {
    input: (leaf) => (/^[\p{L}\p{N}_.:]+$/u.test(texts[leaf]) ? texts[leaf] : `(${texts[leaf]})`),
    signs: { add: "+", subtract: "-", multiply: "*", divide: "/", above: ">" },
    nameOf: (operator) => operator,
  };
  const names = trees.map((tree) => {
    // A number is a new column by itself only if it is a date.
    const own = !isInput(tree)
      ? treeText(tree, notation)
      : sources[tree.input].kind === "number"
        ? `${texts[tree.input]} in days`
        : texts[tree.input];
    // A spreadsheet would run a name that starts like a formula.
    return /^[=+\-@]/.test(own) ? `(${own})` : own;
  });
  return freeNames(names, taken);
}
