import { Command } from "commander";
import * as z from "zod";
import { learners } from "../shared/core/learners/registry.ts";
import { plain } from "../shared/core/wording.ts";
import { runStudy, type StudyOptions } from "../shared/local/run-study.ts";
import { oneOf, parseOptions, wholeNumber } from "../shared/options/validation.ts";
import { sectionText } from "../shared/results/report/summary.ts";
import { studies } from "../shared/sweep/studies.ts";
import { taskSchemaOf } from "../shared/tasks/registry.ts";
import { addFlags } from "./flags.ts";

const DEFAULTS = { models: ["gnb", "knn", "forest"], evaluations: 200 };

export function studyCommand(): Command {
  const schema = taskSchemaOf("pipeline")
    .pick({
      target: true,
      missing: true,
      metric: true,
      folds: true,
      optimizer: true,
      ranges: true,
      seed: true,
      workers: true,
    })
    .extend({
      models: z
        .array(oneOf("model", learners, ""))
        .min(1, "must name a model")
        .describe(`The models to try on each table (default: ${DEFAULTS.models})`),
      evaluations: wholeNumber(1, 1e9).describe(
        `Candidates scored by each search (default: ${DEFAULTS.evaluations})`,
      ),
    });
  const command = new Command("study").description(
    "Repeat a study of pipeline prototypes on your own tables",
  );
  for (const [name, { description }] of Object.entries(studies)) {
    addFlags(command.command(name), schema)
      .description(description)
      .argument("<data...>", "Tables whose targets have the same name")
      .requiredOption("--out <folder>", "Where each job's results and study.json go")
      .action(async (files: string[], { out, ...given }) => {
        const options = parseOptions(schema, { ...DEFAULTS, ...given });
        const onJob = (job: string): void => console.error(`Running ${plain(job)}`);
        const { sections } = await runStudy(name, files, { ...options, out, onJob } as StudyOptions);
        console.log(sections.map(sectionText).join("\n\n"));
      });
  }
  return command;
}
