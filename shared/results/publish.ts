import type { Recipe } from "../core/chain/recipe.ts";
import type { Finding } from "../core/chain/task-search.ts";
import { InputError, messageOf, quote } from "../core/errors.ts";
import { outputFormatOf, outputNameFor } from "../formats/file-names.ts";
import { chainRewrites, rewriteTable, unchangedRows } from "../formats/rewrite.ts";
import { openLaterTable } from "../formats/schema/later-table.ts";
import type { Source } from "../formats/source.ts";
import type { Input } from "../job/ingest/draft.ts";
import { fingerprinted } from "../job/ingest/fingerprint.ts";
import type { OpenJob } from "../job/open-job.ts";
import type { Reduction } from "../job/reduce.ts";
import { reduce } from "../job/reduce.ts";
import { definitions } from "../tasks/registry.ts";
import { outputOf } from "./arrangement.ts";
import { historiesOf, historyCsv } from "./history.ts";
import { encodeModel, MODEL_FILE, modelOf, summaryOf } from "./model.ts";
import { RECIPE_FILE, recipeOf } from "./recipe.ts";
import { commandOf, JOB_FILE, jobFileOf } from "./repeat.ts";
import { jobReport } from "./report/page.ts";
import type { Result } from "./result.ts";
import { resultOf } from "./result.ts";
import type { FileResult } from "./result-file.ts";
import { RESULT_FILE } from "./result-file.ts";
import { toJson } from "./stored-json.ts";

/** Writes one file of a job's results. */
export type Sink = (
  name: string,
  content: AsyncIterable<string | Uint8Array> | (string | Uint8Array)[],
) => Promise<void>;

async function* outputTable(
  file: Source,
  input: Input,
  findings: Finding[],
  recipe: Recipe,
): AsyncGenerator<string | Uint8Array> {
  const source = fingerprinted(file);
  // The file is read exactly as it was for the search.
  const options = { ...input.options, decimal: recipe.schema.decimal ?? "." };
  const table = await openLaterTable(source, { schema: recipe.schema, needed: [] }, options);
  const rewrite = findings.reduce(
    (whole, finding) => chainRewrites(whole, outputOf(finding, whole.names)),
    unchangedRows(table.reader.names),
  );
  yield* rewriteTable(table, rewrite, outputFormatOf(outputNameFor(file.name)));
  if (source.sha256() !== input.sha256) {
    throw new InputError(
      `${quote(file.name)} changed while its job ran. Put it back as it was, and run the job again.`,
    );
  }
}

/** The search's results are worth having even if the model cannot be fitted on all the rows. */
function tryModel(
  job: OpenJob,
  reduction: Reduction,
  recipe: Recipe,
): Pick<Result, "model" | "modelFailure"> & { bytes?: Uint8Array } {
  try {
    const model = job.compute(() => modelOf(reduction, recipe));
    return { model: summaryOf(model), bytes: encodeModel(model) };
  } catch (error) {
    return { modelFailure: messageOf(error) };
  }
}

/** Writes a job's files. The result goes last, so whoever sees it can rely on the rest. */
export async function publish(
  job: OpenJob,
  { id, input, source }: { id: string; input: Input; source: Source },
  sink: Sink,
): Promise<FileResult> {
  const reduction = await reduce(job, 0);
  const { findings } = reduction;
  const recipe = recipeOf(reduction);
  const { bytes, ...aboutModel } = tryModel(job, reduction, recipe);
  const found = { ...resultOf(reduction), ...aboutModel };
  const histories = findings.flatMap(historiesOf);
  const jobFile = jobFileOf(reduction, input);
  const texts: Record<string, string> = Object.assign(
    {
      "report.html": jobReport(found, { input, histories, command: commandOf(jobFile) }),
      [RECIPE_FILE]: toJson(recipe),
      [JOB_FILE]: toJson(jobFile),
      "history.csv": historyCsv(histories),
    },
    // Where two steps write one file, the first one's rows are the table's own.
    ...findings.toReversed().map((finding) => definitions[finding.settings.task].extraFiles?.(finding)),
  );
  const tableName = outputNameFor(source.name);
  await sink(tableName, outputTable(source, input, findings, recipe));
  if (bytes) await sink(MODEL_FILE, [bytes]);
  for (const [name, text] of Object.entries(texts)) await sink(name, [text]);
  const result = {
    ...found,
    job: id,
    input,
    files: [tableName, ...(bytes ? [MODEL_FILE] : []), ...Object.keys(texts), RESULT_FILE],
  };
  await sink(RESULT_FILE, [toJson(result)]);
  return result;
}
