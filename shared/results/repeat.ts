import { csvFormatRow } from "d3-dsv";
import type { Input } from "../job/ingest/draft.ts";
import type { Reduction } from "../job/reduce.ts";
import { flagOf } from "../options/validation.ts";

export const JOB_FILE = "job.json";

/** The options as they were asked for. `--time` is replaced by the evaluations that it allowed, so that a rerun is exact. */
export function jobFileOf(
  { findings, outcomes }: Reduction,
  { name, test }: Pick<Input, "name" | "test">,
): Record<string, unknown> {
  const { time, ...shared } = findings[0].settings.asked.shared;
  const steps = findings
    .filter(({ isPart }) => !isPart)
    .map(({ settings }) => ({ task: settings.task, ...settings.asked.step }));
  const budgets = time === undefined ? undefined : outcomes.map(({ evaluations }) => evaluations);
  return {
    data: name,
    test,
    ...shared,
    ...(steps.length > 1 ? { steps } : steps[0]),
    ...(budgets && { budgets }),
  };
}

function shellWord(text: string): string {
  return /^[\w./,=+:@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function flagWords(name: string, value: unknown): string[] {
  if (value === undefined || value === false) return [];
  if (value === true) return [flagOf(name)];
  if (typeof value !== "object" || value === null) return [flagOf(name), String(value)];
  return [
    flagOf(name),
    csvFormatRow(Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join("="))),
  ];
}

function pathWord(path: string): string {
  return path.startsWith("-") ? `./${path}` : path;
}

export function predictCommand(folder: string): string {
  return `evoprep predict ${shellWord(pathWord(folder || "."))} NEW_ROWS.csv --out predictions.csv`;
}

/** For a POSIX shell. A chain or a timed job has no flags for its options, so it runs from the job file. */
export function commandOf({ task, data, ...options }: Record<string, unknown>): string {
  const file = pathWord(String(data));
  if (task === undefined || options.budgets) {
    return ["evoprep", "run", `RESULTS/${JOB_FILE}`, "--data", file, ...flagWords("test", options.test)]
      .map(shellWord)
      .join(" ");
  }
  const words = Object.entries(options).flatMap(([name, value]) => flagWords(name, value));
  return ["evoprep", String(task), file, ...words].map(shellWord).join(" ");
}
