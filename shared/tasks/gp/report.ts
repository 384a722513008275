import type { Finding } from "../../core/chain/task-search.ts";
import type { MethodContext } from "../../core/methods/method.ts";
import type { Operator } from "../../core/programs/tree.ts";
import { isCall, nodesOf } from "../../core/programs/tree.ts";
import { describeStack, parseStack } from "../../core/samplers/stacks.ts";
import { grouped } from "../../core/wording.ts";
import type { Section } from "../../report/section.ts";
import type { GpAnswer } from "./search/answer.ts";
import { treesOf } from "./search/answer.ts";
import type { GpSettings } from "./search/context.ts";
import { columnText, formulaLines, readableNotation } from "./search/notation.ts";
import { MOST_SCORING_ROWS, scoresOnSample } from "./search/terms.ts";

const MOST_CLASSES_TABULATED = 20;

export interface GpChanges {
  /** As people read it. */
  formula: string;
  /** Where its operators and columns differ from the usual ones. */
  notes: string[];
  classes: string[];
  /** On the training rows: for each true class, how many were predicted as each class. */
  confusion: number[][];
  sampling: string;
}

function formulaText({
  dataset: { target },
  answer: { inputs, formulas },
}: Finding<GpSettings, GpAnswer>): string {
  const [name, classes] = [columnText(target.name), target.classes.map((label) => JSON.stringify(label))];
  const sums = formulas.map((formula) => {
    const { label = -1, threshold } = formula;
    const subject = formulas.length > 1 ? `score(${classes[label]})` : label < 0 ? name : "score";
    const shift =
      formulas.length > 1 && threshold !== 0 ? [`${threshold < 0 ? "+" : "-"} ${Math.abs(threshold)}`] : [];
    return `${subject} = ${[...formulaLines(formula, readableNotation(inputs)), ...shift].join("\n    ")}`;
  });
  const [{ label, threshold }] = formulas;
  if (label === undefined) return sums[0];
  const rule =
    formulas.length > 1
      ? "the class with the greatest score"
      : `${classes[label]} if score > ${threshold}, else ${classes[1 - label]}`;
  return [...sums, `${name} = ${rule}`].join("\n");
}

const MEANINGS: Partial<Record<Operator, string>> = {
  divide: "a / 0 is 1",
  log: "log(a) is ln |a|, and 0 at 0",
  sqrt: "sqrt(a) is of |a|",
  if: "if(a, b, c) is b where a > 0, else c",
  and: "a and b is 1 where both are above 0",
  or: "a or b is 1 where either is above 0",
  not: "not(a) is 1 unless a > 0",
};

function notesOn({ dataset, answer: { inputs, formulas } }: Finding<GpSettings, GpAnswer>): string[] {
  const calls = treesOf(formulas).flatMap((tree) => nodesOf(tree).filter(isCall));
  const hasBlanks = (name: string): boolean =>
    dataset.features.some(
      (column) => column.name === name && "values" in column && column.values.includes(Number.NaN),
    );
  return [
    ...new Set(calls.flatMap(({ operator }) => MEANINGS[operator] ?? [])),
    ...dataset.features.flatMap(({ name, kind }) =>
      kind === "date" && inputs.some(({ column }) => column === name)
        ? `${columnText(name)} is in days since 1970`
        : [],
    ),
    ...inputs.flatMap((input) =>
      "fill" in input && hasBlanks(input.column)
        ? `a blank ${columnText(input.column)} is ${input.fill}`
        : [],
    ),
  ].map((note, at) => `${at === 0 ? "where" : "     "} ${note}`);
}

function samplingText(context: MethodContext<GpSettings>): string {
  const { method, sampling, blockPeriod } = context.settings;
  const judged = `${grouped(MOST_SCORING_ROWS)} rows, and the weights were fitted to all`;
  return describeStack(
    parseStack(sampling, blockPeriod),
    method === "terms" && scoresOnSample(context) ? judged : undefined,
  );
}

export function gpSections({ formula, notes, classes, confusion, sampling }: GpChanges): Section[] {
  const list: Section[] = [
    { heading: "The formula", text: sampling, code: [formula, ...notes].join("\n"), brief: true },
  ];
  if (classes.length === 0 || classes.length > MOST_CLASSES_TABULATED) return list;
  const rows = confusion.map((counts, label) => [classes[label], ...counts.map(grouped)]);
  const table = { header: ["true \\ predicted", ...classes], rows };
  return [...list, { heading: "Confusion matrix of the training rows", table, brief: true }];
}

export function gpChanges(finding: Finding<GpSettings, GpAnswer>): GpChanges {
  return {
    formula: formulaText(finding),
    notes: notesOn(finding),
    classes: finding.dataset.target.classes,
    confusion: finding.answer.confusion,
    sampling: samplingText(finding),
  };
}
