// A sweep's results are written a page of cells at a time, so that even the largest fits a function's time limit.

import pMap from "p-map";
import { messageOf } from "../core/errors.ts";
import { range, sum } from "../core/numeric/arrays.ts";
import { VERSION } from "../core/version.ts";
import { failureOf } from "../job/failures.ts";
import { everyCellFailed, type SweepEntry, type SweepManifest } from "../job/ingest/manifest.ts";
import { digestOf } from "../job/job.ts";
import { FAILURES, pageKey } from "../job/keys.ts";
import type { OpenJob } from "../job/open-job.ts";
import { reduce } from "../job/reduce.ts";
import { load, REQUESTS_AT_ONCE, StoreError, save } from "../job/store.ts";
import type { Sink } from "../results/publish.ts";
import { RECIPE_FILE, recipeOf } from "../results/recipe.ts";
import { resultOf } from "../results/result.ts";
import { RESULT_FILE } from "../results/result-file.ts";
import { toJson } from "../results/stored-json.ts";
import { sweepFiles } from "./files.ts";
import { type CellReport, type RankedCell, rankCells } from "./ranking.ts";

const CELLS_A_PAGE = 250;
const CELLS_AT_ONCE = 8;

export interface SweepResult {
  format: "evoprep-sweep";
  version: 2;
  release: string;
  /** A hash of every cell's digest. */
  digest: string;
  evaluations: number;
  ranking: RankedCell[];
  job: string;
  /** Beside these, cells/N/ has each cell's result.json and recipe.json. */
  files: string[];
}

export function pagesOf({ entries }: SweepManifest): number {
  return Math.ceil(entries.length / CELLS_A_PAGE);
}

/** A cell's result and files, or why it has none. */
async function conclude(
  job: OpenJob,
  entry: SweepEntry,
  failed: Set<number>,
): Promise<Pick<CellReport, "result" | "error"> & { files?: Record<string, string> }> {
  if ("error" in entry) return { error: entry.error };
  if (failed.has(entry.cell)) return { error: await failureOf(job.store, entry.cell) };
  try {
    const reduction = await reduce(job, entry.cell);
    const result = resultOf(reduction);
    const files = {
      [RECIPE_FILE]: toJson(recipeOf(reduction)),
      [RESULT_FILE]: toJson({ ...result, input: entry.input }),
    };
    return { result, files };
  } catch (error) {
    if (error instanceof StoreError) throw error;
    return { error: messageOf(error) };
  }
}

/** Writes the files of one page's cells, and keeps their results for the ranking. */
export async function publishPage(
  job: OpenJob,
  { entries }: SweepManifest,
  page: number,
  sink: Sink,
): Promise<void> {
  const failed = new Set((await job.store.list(FAILURES)).map(Number));
  const first = page * CELLS_A_PAGE;
  const report = async (entry: SweepEntry, at: number): Promise<CellReport> => {
    const cell = first + at + 1;
    const { files = {}, ...outcome } = await conclude(job, entry, failed);
    await Promise.all(Object.entries(files).map(([name, text]) => sink(`cells/${cell}/${name}`, [text])));
    return { cell, data: entry.data, varied: entry.varied, ...outcome };
  };
  const reports = await pMap(entries.slice(first, first + CELLS_A_PAGE), report, {
    concurrency: CELLS_AT_ONCE,
  });
  await save(job.store, pageKey(page), reports);
}

/** Once every page is published. The result goes last, so whoever sees it can rely on the rest. */
export async function publishRanking(
  { store }: OpenJob,
  manifest: SweepManifest,
  sink: Sink,
): Promise<SweepResult> {
  const pages = await pMap(range(pagesOf(manifest)), (page) => load<CellReport[]>(store, pageKey(page)), {
    concurrency: REQUESTS_AT_ONCE,
  });
  const cells = pages.flat();
  if (cells.every(({ result }) => !result)) throw everyCellFailed(cells[0].error ?? "");
  const ranking = rankCells(cells);
  const files = sweepFiles({ cells, ranking });
  for (const [name, text] of Object.entries(files)) await sink(name, [text]);
  const result: SweepResult = {
    format: "evoprep-sweep",
    version: 2,
    release: VERSION,
    digest: digestOf(cells.map((cell) => cell.result?.digest ?? null)),
    evaluations: sum(cells.map((cell) => cell.result?.evaluations ?? 0)),
    ranking,
    job: manifest.id,
    files: [...Object.keys(files), RESULT_FILE],
  };
  await sink(RESULT_FILE, [toJson(result)]);
  return result;
}
