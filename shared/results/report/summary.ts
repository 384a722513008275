import type { Settings } from "../../core/settings.ts";
import { alignColumns, figure, grouped, oneLine, plain } from "../../core/wording.ts";
import type { HeatMap, Section } from "../../report/section.ts";
import { definitions, searches } from "../../tasks/registry.ts";
import type { Result, StepResult } from "../result.ts";
import { coefficientSections } from "./model-words.ts";
import { noteSections } from "./notes.ts";
import { metricsSection } from "./verdict-sections.ts";
import { leadOf } from "./verdict-words.ts";

const MOST_LINES_LISTED = 30;

/** What `--model` is to this job. */
function modelRole(steps: Settings[]): string {
  if (searches[steps[steps.length - 1].task].estimatorOf) return "the formula's rival";
  return definitions[steps[0].task].plansItself ? "the model to beat" : "the model";
}

export function planText(steps: Settings[]): string {
  const [{ target, problem, model, metric, check }] = steps;
  const verdict =
    check > 0 ? ` The verdict repeats the whole search in ${check} outer folds; --check 0 skips it.` : "";
  return `Target ${plain(target)} (${problem}), scored by ${metric}; ${modelRole(steps)} is ${model}.${verdict}`;
}

function heatTable({ labels, values }: HeatMap): Section["table"] {
  const rows = labels.map((label, row) => [
    `${row + 1}. ${label}`,
    ...values[row].map((value) => value.toFixed(2)),
  ]);
  return { header: ["", ...labels.map((_, at) => String(at + 1))], rows };
}

export function sectionText({ heading, text, list = [], code, chart, ...section }: Section): string {
  const table = chart?.kind === "heat" ? heatTable(chart) : section.table;
  const rest = (table?.rows.length ?? 0) - MOST_LINES_LISTED;
  const listed = table
    ? alignColumns([table.header, ...table.rows.slice(0, MOST_LINES_LISTED)].map((cells) => cells.map(plain)))
    : [];
  const body = [
    ...(text?.split("\n") ?? []),
    ...list,
    ...(code?.split("\n") ?? []),
    ...listed,
    ...(rest > 0 ? [`… and ${grouped(rest)} more`] : []),
  ];
  return [heading, ...body.map((line) => `  ${line}`)].map(oneLine).join("\n");
}

function frontSection(front: Required<StepResult>["front"], metric: string): Section {
  const rows = front.map(({ size, score, columns }) => [
    figure(size),
    figure(score),
    columns?.join(", ") ?? "",
  ]);
  return {
    heading: "The front of score against size",
    text: "Candidates that no other beat on both. The scores are the search's own, and optimistic.",
    brief: true,
    chart: {
      kind: "lines",
      x: "size",
      y: metric,
      points: front.map(({ size, score }) => ({ x: size, y: score, series: metric })),
    },
    table: { header: ["size", metric, front[0].columns ? "columns" : ""], rows },
  };
}

export function stepSections(result: Result): Section[] {
  const sections = result.steps.flatMap(({ options, changes, front }) => [
    ...definitions[options.task].sections(changes, options as Settings),
    ...(front ? [frontSection(front, options.objective ?? options.metric)] : []),
  ]);
  return [...sections, ...coefficientSections(result)];
}

export function summaryText(result: Result & { input?: { name: string } }): string {
  const { headline, sentences } = leadOf(result, result.input?.name);
  const verdict = { heading: `${headline}.`, text: sentences.join("\n") };
  return [
    ...stepSections(result).filter(({ brief }) => brief),
    ...(result.verdict ? [metricsSection(result, result.verdict)] : []),
    ...noteSections(result),
    verdict,
  ]
    .map(sectionText)
    .join("\n\n");
}
