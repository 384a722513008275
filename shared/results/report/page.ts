import { count } from "../../core/wording.ts";
import type { Input } from "../../job/ingest/draft.ts";
import { pageOf } from "../../report/page.ts";
import type { LineChart, Section } from "../../report/section.ts";
import { SERIES_COLOURS } from "../../report/style.ts";
import { definitions } from "../../tasks/registry.ts";
import type { SearchHistory } from "../history.ts";
import type { Result } from "../result.ts";
import { diagnosticSections } from "./diagnostic-sections.ts";
import { noteSections } from "./notes.ts";
import { stepSections } from "./summary.ts";
import { calibrationSection, heldOutSection, metricsSection } from "./verdict-sections.ts";
import { leadOf } from "./verdict-words.ts";

/** For each stage, while colours last: the best score that any of its searches had reached by each generation. */
function convergenceChart(histories: SearchHistory[]): LineChart {
  const [{ task, metric, higherIsBetter }] = histories;
  const stages = [...Map.groupBy(histories, ({ stage }) => stage)].filter(([, own]) =>
    own.some(({ points }) => points.length > 1),
  );
  const points = stages.slice(0, SERIES_COLOURS).flatMap(([stage, own]) => {
    const byGeneration = Map.groupBy(
      own.flatMap((search) => search.points),
      ({ generation }) => generation,
    );
    const better = higherIsBetter ? Math.max : Math.min;
    let record = higherIsBetter ? -Infinity : Infinity;
    return [...byGeneration]
      .sort(([a], [b]) => a - b)
      .map(([generation, reached]) => {
        record = better(record, ...reached.map(({ best }) => best).filter(Number.isFinite));
        return { x: generation, y: record, series: stage };
      });
  });
  return { kind: "lines", caption: task, x: "generation", y: metric, points };
}

function convergenceSections(histories: SearchHistory[]): Section[] {
  const charts = [...Map.groupBy(histories, ({ task }) => task).values()]
    .map(convergenceChart)
    .filter(({ points }) => points.length > 0);
  const text = "The best score so far. These are the searches' own scores, and are optimistic.";
  return charts.length > 0 ? [{ heading: "Convergence", text, charts }] : [];
}

export function jobReport(
  result: Result,
  about: { input: Input; histories: SearchHistory[]; command: string },
): string {
  const { verdict, options, steps, table } = result;
  const { input, histories, command } = about;
  const tasks = definitions[options.task].plansItself
    ? [options.task]
    : steps.map((step) => step.options.task);

  const lead = leadOf(result, input.name);
  const facts = [
    ["table", `${count(table.rows, "row")}, ${count(table.features, "feature")}`],
    ["target", `${options.target} (${options.problem})`],
    ["model", options.model],
    ["method", steps.map((step) => `${step.options.task}: ${step.options.method}`).join(", ")],
    ["scored", count(result.evaluations, "candidate")],
    ["digest", result.digest],
  ];
  return pageOf(`${tasks.join(", then ")} · ${input.name}`, lead, [
    ...noteSections(result, input.notes),
    ...stepSections(result),
    ...(verdict
      ? [
          heldOutSection(result, verdict),
          metricsSection(result, verdict),
          ...diagnosticSections(result, verdict),
          ...calibrationSection(verdict),
        ]
      : []),
    ...convergenceSections(histories),
    {
      heading: "Repeat this job",
      text: `Run this where the table is${command.includes(" RESULTS/") ? ", with this report's folder for RESULTS" : ""}.`,
      code: command,
      table: { header: [], rows: facts },
    },
  ]);
}
