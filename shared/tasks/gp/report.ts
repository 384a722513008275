import type { Finding } from "../../core/chain/task-search.ts";
import type { MethodContext } from "../../core/methods/method.ts";
import type { Operator } from "../../core/programs/tree.ts";
import { describeStack, parseStack } from "../../core/samplers/stacks.ts";
import type { Target } from "../../core/table/dataset.ts";
import { figure, grouped } from "../../core/wording.ts";
import type { Section } from "../../report/section.ts";
import { type Scorecard, scorecardOf, scorecardSections } from "./card.ts";
import type { GpAnswer } from "./search/answer.ts";
import type { GpSettings } from "./search/context.ts";
import { columnsRead, type FormulaModel, operatorsOf } from "./search/formula.ts";
import { hasBlankNumbers } from "./search/inputs.ts";
import { columnText, formulaLines, readableNotation } from "./search/notation.ts";
import { MOST_SCORING_ROWS, scoresOnSample } from "./search/terms.ts";

const MOST_CLASSES_TABULATED = 20;
const LONGEST_LINE = 120;

export interface GpChanges {
  /** As people read it. */
  formula: string;
  /** What its less usual operators mean, and how its dates and blanks are read. */
  notes: string[];
  classes: string[];
  /** On the training rows: for each true class, how many were predicted as each class. */
  confusion: number[][];
  sampling: string;
  scorecard?: Scorecard;
  /** The formulas that `--formula` counts from 1, with their scores on training rows. */
  front?: { size: number; score?: number; isChosen?: boolean; formula: string }[];
}

function formulaText({ inputs, formulas }: FormulaModel, target: Target): string {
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

/** How the protected operators behave outside their domains. Only the paper's method may rely on that. */
const GUARDS: Partial<Record<Operator, string>> = {
  divide: "a / 0 is 1",
  log: "log(a) is ln |a|, and 0 at 0",
  sqrt: "sqrt(a) is of |a|",
};

const MEANINGS: Partial<Record<Operator, string>> = {
  if: "if(a, b, c) is b where a > 0, else c",
  and: "a and b is 1 where both are above 0",
  or: "a or b is 1 where either is above 0",
  not: "not(a) is 1 unless a > 0",
};

function notesOn({
  dataset,
  settings,
  answer: { inputs, formulas },
}: Finding<GpSettings, GpAnswer>): string[] {
  const meanings = settings.method === "paper" ? { ...GUARDS, ...MEANINGS } : MEANINGS;
  const hasBlanks = (name: string): boolean =>
    dataset.features.some((column) => column.name === name && hasBlankNumbers(column));
  return [
    ...operatorsOf(formulas).flatMap((operator) => meanings[operator] ?? []),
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
  const finalistRows = `${grouped(MOST_SCORING_ROWS)} rows, and the weights were fitted to all`;
  return describeStack(
    parseStack(sampling, blockPeriod),
    method === "terms" && scoresOnSample(context) ? finalistRows : undefined,
  );
}

function frontSections({ front = [], scorecard }: GpChanges, { metric }: GpSettings): Section[] {
  if (front.length < 2) return [];
  const points = front.flatMap(({ size, score }) =>
    score === undefined ? [] : { x: size, y: score, series: metric },
  );
  const rows = front.map(({ size, score, isChosen, formula }, at) => {
    const line = formula.replace(/\s*\n\s*/g, " ");
    const start = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
    return [
      `${at + 1}${isChosen ? " (chosen)" : ""}`,
      String(size),
      score === undefined ? "" : figure(score),
      start,
    ];
  });
  const about =
    "The scores are on training rows, which flatter the larger ones. Give predict or export --formula NUMBER to use another.";
  return [
    {
      heading: "Smaller and larger formulas",
      text: about,
      chart: {
        kind: "lines",
        x: "size",
        y: metric,
        points,
        chosen: front.find(({ isChosen }) => isChosen)?.size,
      },
      table: { header: ["number", "size", metric, scorecard ? "columns" : "formula"], rows },
    },
  ];
}

export function gpSections(changes: GpChanges, settings: GpSettings): Section[] {
  const { formula, notes, classes, confusion, sampling, scorecard } = changes;
  const own = { heading: "The formula", text: sampling, code: [formula, ...notes].join("\n"), brief: true };
  const list = [...(scorecard ? scorecardSections(scorecard) : [own]), ...frontSections(changes, settings)];
  if (classes.length === 0 || classes.length > MOST_CLASSES_TABULATED) return list;
  const rows = confusion.map((counts, label) => [classes[label], ...counts.map(grouped)]);
  const table = { header: ["true \\ predicted", ...classes], rows };
  return [...list, { heading: "Confusion matrix of the training rows", table, brief: true }];
}

export function gpChanges(finding: Finding<GpSettings, GpAnswer>): GpChanges {
  const { answer, dataset, settings } = finding;
  const { target, features } = dataset;
  const isCard = settings.method === "scorecard";
  return {
    formula: formulaText(answer, target),
    scorecard: isCard ? scorecardOf(answer, features, target.classes) : undefined,
    front: answer.front?.map(({ size, score, isChosen, ...model }) => ({
      size,
      score,
      isChosen,
      formula: isCard ? columnsRead(model).join(", ") : formulaText(model, target),
    })),
    notes: notesOn(finding),
    classes: target.classes,
    confusion: answer.confusion,
    sampling: samplingText(finding),
  };
}
