import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { Command, Option } from "commander";
import { InputError } from "../shared/core/errors.ts";
import { exportToSklearn } from "../shared/export/sklearn.ts";
import { readRecipe } from "../shared/local/apply-file.ts";
import { writeWhole } from "../shared/local/files.ts";

export function exportCommand(): Command {
  return new Command("export")
    .description("Write a recipe as a Python file that builds the same pipeline")
    .argument("<recipe>", "A job's recipe.json")
    .addOption(
      new Option("--to <library>", "The library that it uses").choices(["sklearn"]).default("sklearn"),
    )
    .requiredOption("--out <file>", "The new Python file")
    .action(async (recipe: string, { out }: { out: string }) => {
      const source = exportToSklearn(await readRecipe(recipe));
      if (existsSync(out))
        throw new InputError(`${out} exists already, and is never overwritten. Choose another --out.`);
      await mkdir(dirname(out), { recursive: true });
      await writeWhole(out, Buffer.from(source));
      console.log(`Wrote ${out}`);
    });
}
