import type { Finding } from "../core/chain/task-search.ts";
import { InputError, quote } from "../core/errors.ts";
import { formatCsv } from "../formats/csv.ts";
import { outputFormatOf, outputNameFor } from "../formats/file-names.ts";
import { type Rewrite, rewriteTable } from "../formats/rewrite.ts";
import type { Source } from "../formats/source.ts";
import type { Input } from "../job/ingest/draft.ts";
import { fingerprinted } from "../job/ingest/fingerprint.ts";
import type { Reduction } from "../job/reduce.ts";
import type { Incoming } from "../tasks/definition.ts";
import { definitions } from "../tasks/registry.ts";
import { chainRewrites } from "./apply.ts";
import { RECIPE_FILE, type Recipe, recipeOf } from "./recipe.ts";
import { commandOf, JOB_FILE, jobFileOf } from "./repeat.ts";
import { jobReport } from "./report/page.ts";
import { historiesOf, resultOf, type SearchHistory } from "./result.ts";
import type { FileResult } from "./result-file.ts";
import { RESULT_FILE } from "./result-file.ts";
import { toJson } from "./stored-json.ts";

/** Writes one file of a job's results. */
export type Sink = (name: string, content: AsyncIterable<string | Uint8Array> | string[]) => Promise<void>;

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
      [RECIPE_FILE]: toJson(recipe),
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
