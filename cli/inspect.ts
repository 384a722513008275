import { Command } from "commander";
import { readTable } from "../shared/formats/read-table.ts";
import { fileSource } from "../shared/local/files.ts";
import { readSchema } from "../shared/options/reading.ts";
import { parseOptions } from "../shared/options/validation.ts";
import { inspectionText, inspectTable } from "../shared/report/inspection.ts";
import { addFlags } from "./flags.ts";

export function inspectCommand(): Command {
  return addFlags(new Command("inspect"), readSchema)
    .description("Show how a file is read")
    .argument("<data>", "A CSV, TSV, Parquet, xlsx, ARFF, LIBSVM or JSON file, or - for standard input")
    .option("--target <column>", "Read this column as a job reads its target")
    .option("--json", "Print JSON")
    .action(async (file: string, { json, target, ...options }) => {
      const inspection = inspectTable(
        await readTable(await fileSource(file), { ...parseOptions(readSchema, options), target }),
      );
      console.log(json ? JSON.stringify(inspection) : inspectionText(inspection));
    });
}
