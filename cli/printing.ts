import { join, relative } from "node:path";
import type { FinishedJob, RunOptions } from "../shared/local/run-job.ts";
import { rankingText } from "../shared/report/ranking-table.ts";
import { planText, summaryText } from "../shared/report/summary.ts";
import { count } from "../shared/report/wording.ts";
export interface Printing {
  json?: boolean;
  /** The job file's path, for advice on how to go on. */
  jobFile?: string;
}

export function printFinished({ folder, result }: FinishedJob, { json, jobFile }: Printing): void {
  if (json) return void console.log(JSON.stringify({ folder, ...result }));
  const near = relative(".", folder);
  const names = "ranking" in result ? [...result.files, "cells/"] : result.files;
  const files = names.map((name) => `  ${join(near.startsWith("..") ? folder : near, name)}`);
  const text = "ranking" in result ? rankingText(result.ranking, jobFile) : summaryText(result);
  console.log(["", text, "", "Files:", ...files].join("\n"));
}

export const announce: RunOptions["onStart"] = ({ manifest, steps, resumed }) => {
  const lines =
    "entries" in manifest
      ? [`A sweep of ${count(manifest.entries.length, "cell")}.`]
      : [...manifest.input.notes, planText(steps)];
  console.error([...lines, ...(resumed ? ["Going on from the last checkpoints."] : [])].join("\n"));
};
