import { Command } from "commander";
import { unseenText } from "../shared/formats/schema/reader.ts";
import type { Scored } from "../shared/local/apply-file.ts";
import { applyToFile, predictToFile } from "../shared/local/apply-file.ts";
import { readRecipe } from "../shared/local/stored-results.ts";
import { readSchema } from "../shared/options/reading.ts";
import { changesNewRows } from "../shared/results/apply.ts";
import { addFlags } from "./flags.ts";
import { pluginFlag } from "./launch-flags.ts";

function scoringCommand(name: string, description: string): Command {
  return addFlags(new Command(name), readSchema.omit({ categorical: true }))
    .description(description)
    .argument("<result>", "A job's folder, or its recipe.json or model.bin")
    .argument("<data>", "A table in any format that is read, or - for standard input; it needs no target")
    .requiredOption("--out <file>", "The new file: .csv, .parquet or .xlsx")
    .option("--train <file>", "Fit the recipe and its model on this table, in place of model.bin")
    .option("--allow-unseen", "Go on even if most of a column is levels that training did not have")
    .addOption(pluginFlag());
}

function report({ unseen }: Scored, out: string): void {
  for (const column of unseen) console.error(unseenText(column));
  console.log(`Wrote ${out}`);
}

export function applyCommand(): Command {
  return scoringCommand("apply", "Transform new rows as a recipe says")
    .option("--predict", "Add the model's predictions and probabilities")
    .action(async (path: string, file: string, { out, plugin: plugins, ...options }) => {
      const scored = await applyToFile(path, file, out, { ...options, plugins });
      if (!options.predict && !changesNewRows(await readRecipe(path)))
        console.error("The rows are as they came: sampling and weights belong to training, not to new rows.");
      report(scored, out);
    });
}

export function predictCommand(): Command {
  return scoringCommand("predict", "Add a result's predictions to new rows").action(
    async (path: string, file: string, { out, plugin: plugins, ...options }) =>
      report(await predictToFile(path, file, out, { ...options, plugins }), out),
  );
}
