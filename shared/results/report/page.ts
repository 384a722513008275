import { mean } from "../../core/numeric/arrays.ts";
import { count } from "../../core/wording.ts";
import type { Input } from "../../job/ingest/draft.ts";
import { pageOf } from "../../report/page.ts";
import type { Section } from "../../report/section.ts";
import type { Result, SearchHistory } from "../result.ts";
import { remarksOn, stepSections } from "./summary.ts";
import { calibrationSection, heldOutSection, metricsSection } from "./verdict-sections.ts";
import { leadOf } from "./verdict-words.ts";

/** A stage's searches are averaged at each generation that they all recorded, and stages follow one another. */
function convergenceSection(task: string, histories: SearchHistory[]): Section {
  let passed = 0;
  const points = [...new Set(histories.map(({ stage }) => stage))].flatMap((stage) => {
    const searches = histories
      .filter((history) => history.stage === stage)
      .map(({ points }) => new Map(points.map((point) => [point.generation, point])));
    const shared = [...searches[0].keys()].filter((generation) =>
      searches.every((search) => search.has(generation)),
    );
    const before = passed;
    passed += shared.at(-1) ?? 0;
    return shared.flatMap((generation) =>
      (["best", "mean", "worst"] as const).map((series) => ({
        x: before + generation,
        y: mean(searches.map((search) => search.get(generation)?.[series] ?? 0)),
        series,
      })),
    );
  });
  return {
    heading: `Convergence of ${task}`,
    text: `Each generation's candidates, averaged over ${count(histories.length, "search", "searches")}. Each round, if there are several, starts afresh. These are the searches' own scores, not expected performance.`,
    chart: { kind: "lines", x: "generation", y: histories[0].metric, points },
  };
}

export function jobReport(
  result: Result,
  about: { input: Input; histories: SearchHistory[]; command: string },
): string {
  const { verdict, options, steps, table } = result;
  const { input, histories, command } = about;
  const tasks = steps.map((step) => step.options.task);
  const remarks = [...input.notes, ...remarksOn(result)];
  const lead = leadOf(result, input.name);
  const facts = [
    ["table", `${count(table.rows, "row")}, ${count(table.features, "feature")}`],
    ["target", `${options.target} (${options.problem})`],
    ["model", options.model],
    ["method", steps.map((step) => `${step.options.task}: ${step.options.method}`).join(", ")],
    ["scored", count(result.evaluations, "candidate")],
    ["digest", result.digest],
  ];
  return pageOf(
    `${tasks.join(", then ")} · ${input.name}`,
    { ...lead, sentences: [...lead.sentences, ...remarks] },
    [
      ...(verdict ? [heldOutSection(result, verdict), metricsSection(result, verdict)] : []),
      ...stepSections(result),
      ...[...new Set(histories.map(({ task }) => task))].map((task) =>
        convergenceSection(
          task,
          histories.filter((each) => each.task === task),
        ),
      ),
      ...(verdict ? calibrationSection(verdict) : []),
      {
        heading: "Repeat this job",
        text: `Run this where the table is${command.includes(" RESULTS/") ? ", with this report's folder for RESULTS" : ""}.`,
        code: command,
        table: { header: [], rows: facts },
      },
    ],
  );
}
