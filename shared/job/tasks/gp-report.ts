import { describeStack, parseStack } from "../../core/samplers/stacks.ts";
import type { GpAnswer } from "../../core/tasks/gp/answer.ts";
import { columnText, formulaLines, readableNotation } from "../../core/tasks/gp/notation.ts";
import { judgesOnSample, MOST_JUDGING_ROWS } from "../../core/tasks/gp/terms.ts";
import type { GpContext, GpSettings } from "../../core/tasks/gp/workshop.ts";
import type { Finding } from "../../core/tasks/task.ts";
import type { Section } from "../../report/section.ts";
import { grouped } from "../../report/wording.ts";

const MOST_CLASSES_TABULATED = 20;

export interface GpChanges {
  /** As people read it. */
  formula: string;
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

function samplingText(context: GpContext): string {
  const { method, sampling, blockPeriod } = context.settings;
  const judged = `${grouped(MOST_JUDGING_ROWS)} rows, and the weights were fitted to all`;
  return describeStack(
    parseStack(sampling, blockPeriod),
    method === "terms" && judgesOnSample(context) ? judged : undefined,
  );
}

export function gpSections({ formula, classes, confusion, sampling }: GpChanges): Section[] {
  const list: Section[] = [{ heading: "The formula", text: sampling, code: formula, brief: true }];
  if (classes.length === 0 || classes.length > MOST_CLASSES_TABULATED) return list;
  const rows = confusion.map((counts, label) => [classes[label], ...counts.map(grouped)]);
  const table = { header: ["true \\ predicted", ...classes], rows };
  return [...list, { heading: "Confusion matrix of the training rows", table, brief: true }];
}

export function gpChanges(finding: Finding<GpSettings, GpAnswer>): GpChanges {
  return {
    formula: formulaText(finding),
    classes: finding.dataset.target.classes,
    confusion: finding.answer.confusion,
    sampling: samplingText(finding),
  };
}
