import { InputError, quote } from "../core/errors.ts";
import type { Answer } from "../core/tasks/task.ts";
import { formatCsv } from "../formats/csv.ts";
import { type Rewrite, rewriteTable } from "../formats/rewrite.ts";
import type { Source } from "../formats/source.ts";
import { applyRecipe } from "./apply.ts";
import { fingerprinted } from "./fingerprint.ts";
import type { Input } from "./ingest.ts";
import { type Recipe, recipeOf } from "./recipe.ts";
import type { Reduction } from "./reduce.ts";
import { historyOf, type Result, resultOf, WEIGHT_COLUMN } from "./result.ts";

export const RESULT_FILE = "result.json";

/** Writes one file of a job's results. */
export type Sink = (name: string, text: AsyncIterable<string | Uint8Array> | string[]) => Promise<void>;

export interface FileResult extends Result {
  /** Equal for jobs with the same file, options and release. */
  job: string;
  input: Input;
  files: string[];
}

function rewriteFor(answer: Answer, recipe: Recipe, names: string[], fileName: string): Rewrite {
  switch (answer.task) {
    case "select":
      return applyRecipe(recipe, names, fileName);
    case "sample":
      return { names, rowsFor: (cells, row) => Array(answer.counts[row] ?? 0).fill(cells) };
    case "weight":
      return {
        names: [...names, WEIGHT_COLUMN],
        rowsFor: (cells, row) => [[...cells, String(answer.weights[row])]],
      };
  }
}

async function* outputTable(
  file: Source,
  input: Input,
  answer: Answer,
  recipe: Recipe,
): AsyncGenerator<string> {
  const source = fingerprinted(file);
  yield* rewriteTable(source, input.options, (names) => rewriteFor(answer, recipe, names, file.name));
  if (source.sha256() !== input.sha256) {
    throw new InputError(
      `${quote(file.name)} changed while its job ran. Put it back as it was, and run the job again.`,
    );
  }
}

function originsOf(counts: Int32Array): string[] {
  return [`source_row\n${Array.from(counts, (count, row) => `${row + 1}\n`.repeat(count)).join("")}`];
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
  const { answer } = reduction;
  const recipe = recipeOf(reduction);
  const files = {
    "data.csv": outputTable(source, input, answer, recipe),
    ...(answer.task === "sample" && { "origins.csv": originsOf(answer.counts) }),
    "recipe.json": [toJson(recipe)],
    "history.csv": [formatCsv(historyOf(reduction))],
  };
  for (const [name, text] of Object.entries(files)) await sink(name, text);
  const result = { ...resultOf(reduction), job: id, input, files: [...Object.keys(files), RESULT_FILE] };
  await sink(RESULT_FILE, [toJson(result)]);
  return result;
}
