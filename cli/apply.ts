import { Command } from "commander";
import { applyToFile, readRecipe } from "../shared/local/apply-file.ts";
import { readSchema } from "../shared/options/reading.ts";
import { changesNewRows } from "../shared/results/apply.ts";
import { addFlags } from "./flags.ts";

export function applyCommand(): Command {
  return addFlags(new Command("apply"), readSchema.omit({ categorical: true }))
    .description("Transform new rows as a recipe says")
    .argument("<recipe>", "A job's recipe.json, or its folder")
    .argument("<data>", "A table in any format that is read; it needs no target")
    .requiredOption("--out <file>", "The new file: .csv, .parquet or .xlsx")
    .option("--predict", "Add the model's predictions and probabilities")
    .option("--train <file>", "The table to train a pipeline's model on, for --predict")
    .action(async (path: string, file: string, { out, ...options }) => {
      const recipe = await readRecipe(path);
      await applyToFile(recipe, file, out, options);
      if (!changesNewRows(recipe))
        console.error("The rows are as they came: sampling and weights belong to training, not to new rows.");
      console.log(`Wrote ${out}`);
    });
}
