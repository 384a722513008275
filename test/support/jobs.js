import { draftJob, storeJob } from "../../shared/job/ingest/draft.ts";
import { parseRequest } from "../../shared/job/ingest/request.ts";
import { resolveRequest } from "../../shared/job/ingest/resolve.ts";
import { planFrom } from "../../shared/job/plan/plan.ts";
import { survey } from "../../shared/job/plan/survey.ts";
import { reduce } from "../../shared/job/reduce.ts";
import { memoryStore } from "../../shared/job/store.ts";
import { frameOf } from "../../shared/library/frame.ts";
import { toColumn } from "../../shared/library/to-table.ts";
import { drive } from "../../shared/local/drive.ts";
import { stepsInThisThread } from "../../shared/local/steps.ts";
import { resultOf } from "../../shared/results/result.ts";

export function tableOfRecords(records) {
  const { names, rows, column } = frameOf(records);
  return { rows, columns: names.map((name, position) => toColumn(name, column(position))) };
}

export function resolveOn(records, options, tested) {
  return resolveRequest(tableOfRecords(records), parseRequest({ target: "outcome", ...options }), tested);
}

/** Runs a job on records in this thread. `test` may hold test records. */
export async function runOn(records, { test, shards, sliceSeconds, ...options }) {
  const { steps } = resolveOn(records, options, Boolean(test));
  const job = await storeJob(
    memoryStore(),
    draftJob(steps, tableOfRecords(records), test && tableOfRecords(test)),
  );
  await drive(job, stepsInThisThread(job), { workers: 1, shards, sliceSeconds });
  const reduction = await reduce(job, 0);
  return { ...reduction, answer: reduction.findings.at(-1).answer, result: resultOf(reduction) };
}

export function keptNames({ steps }) {
  return steps[0].changes.columns.filter(({ kept }) => kept).map(({ name }) => name);
}

/** The next round's work. */
export async function plan(job, spreading) {
  return planFrom(job, await survey(job.store, job.units), spreading);
}
