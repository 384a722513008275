import { Command } from "commander";
import { readSchema } from "../shared/job/read-options.ts";
import { applyToFile, readRecipe } from "../shared/local/apply-file.ts";
import { addFlags } from "./flags.ts";

export function applyCommand(): Command {
  return addFlags(new Command("apply"), readSchema.pick({ separator: true, encoding: true, header: true }))
    .description("Transform new rows as a recipe says")
    .argument("<recipe>", "A job's recipe.json")
    .argument("<data>", "A CSV file; it needs no target")
    .requiredOption("--out <file>", "The new CSV file")
    .action(async (recipe: string, file: string, { out, ...options }) => {
      await applyToFile(await readRecipe(recipe), file, out, options);
      console.log(`Wrote ${out}`);
    });
}
