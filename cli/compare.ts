import { join } from "node:path";
import { Command } from "commander";
import { readTextFile, writeNew } from "../shared/local/files.ts";
import { sectionText } from "../shared/results/report/summary.ts";
import { parseResult, RESULT_FILE } from "../shared/results/result-file.ts";
import { compareResults, type Entry } from "../shared/sweep/comparison.ts";
import { comparisonPage, comparisonSections } from "../shared/sweep/comparison-page.ts";

const HASH_SHOWN = 6;

async function readEntry(folder: string): Promise<Entry> {
  const path = join(folder, RESULT_FILE);
  const result = parseResult(await readTextFile(path), path);
  return { name: folder, table: `${result.input.name} ${result.input.sha256.slice(0, HASH_SHOWN)}`, result };
}

export function compareCommand(): Command {
  return new Command("compare")
    .description("Show results' scores, ranks and overlap of columns")
    .argument("<folders...>", "Jobs' results folders")
    .option("--out <file>", "Also write a new HTML page")
    .option("--json", "Print JSON")
    .action(async (folders: string[], { out, json }) => {
      const comparison = compareResults(await Promise.all(folders.map(readEntry)));
      if (out) await writeNew(out, comparisonPage(comparison));
      console.log(
        json ? JSON.stringify(comparison) : comparisonSections(comparison).map(sectionText).join("\n\n"),
      );
    });
}
