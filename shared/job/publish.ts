import * as z from "zod";
import { InputError, quote } from "../core/errors.ts";
import type { Finding } from "../core/tasks/task.ts";
import { formatCsv } from "../formats/csv.ts";
import { outputFormatOf, outputNameFor } from "../formats/file-names.ts";
import { type Rewrite, rewriteTable } from "../formats/rewrite.ts";
import type { Source } from "../formats/source.ts";
import { jobReport } from "../report/job-report.ts";
import { chainRewrites } from "./apply.ts";
import { fingerprinted } from "./fingerprint.ts";
import type { Input } from "./ingest.ts";
import { type Recipe, recipeOf } from "./recipe.ts";
import type { Reduction } from "./reduce.ts";
import { commandOf, JOB_FILE, jobFileOf } from "./repeat.ts";
import { historiesOf, type Result, resultOf, type SearchHistory } from "./result.ts";
import { parseStored } from "./stored-json.ts";
import type { Incoming } from "./tasks/definition.ts";
import { definitions } from "./tasks/registry.ts";

export const RESULT_FILE = "result.json";

/** Writes one file of a job's results. */
export type Sink = (name: string, content: AsyncIterable<string | Uint8Array> | string[]) => Promise<void>;

export interface FileResult extends Result {
  /** Equal for jobs with the same file, options and release. */
  job: string;
  input: Input;
  files: string[];
}

/** The parts of a result that other commands rely on. */
const resultSchema = z.looseObject({
  score: z.number().nullable(),
  options: z.looseObject({ target: z.string(), metric: z.string(), model: z.string() }),
  steps: z.array(z.looseObject({ options: z.looseObject({ task: z.string(), method: z.string() }) })),
  input: z.looseObject({ name: z.string(), sha256: z.string() }),
});

export function parseResult(text: string, fileName: string): FileResult {
  return parseStored(
    text,
    { name: fileName, kind: "result", version: 1 },
    resultSchema,
  ) as unknown as FileResult;
}

function outputRewrite(findings: Finding[], recipe: Recipe, incoming: Incoming): Rewrite {
  return chainRewrites(
    incoming,
    findings.map((finding, step) => (table) => {
      const { output, apply } = definitions[finding.settings.task];
      return output ? output(finding, table) : apply?.(recipe.steps[step], table, { recipe });
    }),
  );
}

async function* outputTable(
  file: Source,
  input: Input,
  findings: Finding[],
  recipe: Recipe,
): AsyncGenerator<string | Uint8Array> {
  const source = fingerprinted(file);
  const plan = (names: string[], numberOf: Incoming["numberOf"]): Rewrite =>
    outputRewrite(findings, recipe, { names, fileName: file.name, numberOf });
  yield* rewriteTable(source, input.options, plan, outputFormatOf(outputNameFor(file.name)));
  if (source.sha256() !== input.sha256) {
    throw new InputError(
      `${quote(file.name)} changed while its job ran. Put it back as it was, and run the job again.`,
    );
  }
}

function historyCsv(histories: SearchHistory[]): string {
  const rows = histories.flatMap(({ task, stage, metric, search, points }) =>
    points.map(({ generation, best, mean, worst }) =>
      [task, stage, search, metric, generation, best, mean, worst].map(String),
    ),
  );
  return formatCsv([["task", "stage", "search", "metric", "generation", "best", "mean", "worst"], ...rows]);
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Writes a job's files. The result goes last, so whoever sees it can rely on the rest. */
export async function publish(
  reduction: Reduction,
  { id, input, source }: { id: string; input: Input; source: Source },
  sink: Sink,
): Promise<FileResult> {
  const { findings } = reduction;
  const recipe = recipeOf(reduction);
  const found = resultOf(reduction);
  const histories = findings.flatMap(historiesOf);
  const jobFile = jobFileOf(reduction, input);
  const texts: Record<string, string> = Object.assign(
    {
      "report.html": jobReport(found, { input, histories, command: commandOf(jobFile) }),
      "recipe.json": toJson(recipe),
      [JOB_FILE]: toJson(jobFile),
      "history.csv": historyCsv(histories),
    },
    ...findings.map((finding) => definitions[finding.settings.task].extraFiles?.(finding)),
  );
  const tableName = outputNameFor(source.name);
  await sink(tableName, outputTable(source, input, findings, recipe));
  for (const [name, text] of Object.entries(texts)) await sink(name, [text]);
  const result = {
    ...found,
    job: id,
    input,
    files: [tableName, ...Object.keys(texts), RESULT_FILE],
  };
  await sink(RESULT_FILE, [toJson(result)]);
  return result;
}
