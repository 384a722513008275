import { join, parse } from "node:path";
import { toJson } from "../results/stored-json.ts";
import { type StudyCase, type StudyReport, studies } from "../sweep/studies.ts";
import type { TaskOptions } from "../tasks/registry.ts";
import { checkIsFile, writeWhole } from "./files.ts";
import { runTask } from "./run-task.ts";

export interface StudyOptions extends TaskOptions {
  models: string[];
  evaluations: number;
  out: string;
  onJob?(name: string): void;
}

/** Each job keeps its own folder under `out`, so a study that is run again goes on where it stopped. */
export async function runStudy(name: string, files: string[], given: StudyOptions): Promise<StudyReport> {
  const { models, evaluations, out, onJob, ...options } = given;
  const study = studies[name];
  await Promise.all(files.map(checkIsFile));
  const cases: StudyCase[] = [];
  for (const [place, file] of files.entries()) {
    const table = parse(file).name;
    for (const model of models) {
      const jobs: StudyCase["jobs"] = {};
      for (const [job, own] of Object.entries(study.jobs(evaluations))) {
        const folder = [place + 1, table, model, job].join("-");
        onJob?.(folder);
        const all = { ...options, ...own, preset: "paper", model, out: join(out, folder) } as TaskOptions;
        [jobs[job]] = (await runTask("pipeline", file, all)).result.steps;
      }
      cases.push({ table, model, jobs });
    }
  }
  const report = study.conclude(cases);
  const summary = {
    format: "evoprep-study",
    version: 1,
    study: name,
    evaluations,
    findings: report.findings,
  };
  for (const [file, text] of Object.entries({ ...report.files, "study.json": toJson(summary) }))
    await writeWhole(join(out, file), text);
  return report;
}
