import { Command, Option } from "commander";
import { writeNew } from "../shared/local/files.ts";
import { readRecipe } from "../shared/local/stored-results.ts";
import { exportToSklearn } from "../shared/results/export.ts";

export function exportCommand(): Command {
  return new Command("export")
    .description("Write a recipe as a Python file that builds the same pipeline")
    .argument("<recipe>", "A job's recipe.json, or its folder")
    .addOption(
      new Option("--to <library>", "The library that it uses").choices(["sklearn"]).default("sklearn"),
    )
    .requiredOption("--out <file>", "The new Python file")
    .action(async (recipe: string, { out }: { out: string }) => {
      await writeNew(out, exportToSklearn(await readRecipe(recipe)));
      console.log(`Wrote ${out}`);
    });
}
