import { asStored, encode } from "../core/codec.ts";
import { InputError, quote } from "../core/errors.ts";
import type { Settings } from "../core/settings.ts";
import { namesOf, type Table } from "../core/table/table.ts";
import type { TaskName } from "../core/tasks/registry.ts";
import { readTable } from "../formats/read-table.ts";
import type { ReadOptions, Source } from "../formats/source.ts";
import { fingerprinted } from "./fingerprint.ts";
import { digestOf, type Job, sha256 } from "./job.ts";
import { JOB_KEY, tableKey } from "./keys.ts";
import { OpenJob } from "./open-job.ts";
import { pickOptions, type TaskOptions } from "./options.ts";
import { readSchema } from "./read-options.ts";
import { resolveSettings } from "./resolve.ts";
import { WEIGHT_COLUMN } from "./result.ts";
import { type Store, save } from "./store.ts";
import { VERSION } from "./version.ts";

/** The file that a job was made from. */
export interface Input {
  name: string;
  sha256: string;
  options: ReadOptions;
  notes: string[];
}

/** A job that has passed every check, and is not stored yet. */
export interface Draft {
  job: Job;
  table: Table;
  tableBytes: Uint8Array;
}

export function draftJob(table: Table, settings: Settings): Draft {
  const tableBytes = encode(table);
  return {
    job: { release: VERSION, cells: [{ table: sha256(tableBytes), settings: asStored(settings) }] },
    table,
    tableBytes,
  };
}

/** Parses the file once, and checks the options against it. */
export async function ingest(
  task: TaskName,
  file: Source,
  options: TaskOptions,
): Promise<Draft & { input: Input; id: string }> {
  const source = fingerprinted(file);
  const readOptions = pickOptions(readSchema, options);
  const { table, notes } = await readTable(source, readOptions);
  if (task === "weight" && namesOf(table.columns).includes(WEIGHT_COLUMN)) {
    throw new InputError(
      `${quote(file.name)} already has a column ${quote(WEIGHT_COLUMN)}. Rename or remove it.`,
    );
  }
  const draft = draftJob(table, resolveSettings(task, table, options));
  const input = asStored({ name: file.name, sha256: source.sha256(), options: readOptions, notes });
  return { ...draft, input, id: digestOf([draft.job, input.sha256]).slice(0, 16) };
}

export async function storeJob(store: Store, { job, table, tableBytes }: Draft): Promise<OpenJob> {
  const digest = job.cells[0].table;
  await store.put(tableKey(digest), tableBytes);
  await save(store, JOB_KEY, job);
  const open = new OpenJob(store, job);
  open.useTable(digest, table);
  return open;
}
