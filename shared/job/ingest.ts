import { asStored, encode } from "../core/codec.ts";
import type { Settings } from "../core/settings.ts";
import { toDataset } from "../core/table/dataset.ts";
import { heldOutTable } from "../core/table/held-out.ts";
import { namesOf, type Table } from "../core/table/table.ts";
import { readTable } from "../formats/read-table.ts";
import type { ReadOptions, Source } from "../formats/source.ts";
import { fingerprinted } from "./fingerprint.ts";
import { digestOf, type Job, sha256 } from "./job.ts";
import { JOB_KEY, tableKey } from "./keys.ts";
import { OpenJob } from "./open-job.ts";
import { pickOptions } from "./options.ts";
import { readSchema } from "./read-options.ts";
import type { Request } from "./request.ts";
import { resolveRequest } from "./resolve.ts";
import { type Store, save } from "./store.ts";
import { VERSION } from "./version.ts";

/** The file that a job was made from. */
export interface Input {
  name: string;
  sha256: string;
  options: ReadOptions;
  /** The file of test rows, if any. */
  test?: string;
  /** Choices that were made for the user. */
  notes: string[];
}

/** A job that has passed every check, and is not stored yet. */
export interface Draft {
  job: Job;
  /** By digest. */
  tables: Map<string, { table: Table; bytes: Uint8Array }>;
}

export function draftJob(steps: Settings[], table: Table, test?: Table): Draft {
  const tables: Draft["tables"] = new Map();
  const add = (added: Table): string => {
    const bytes = encode(added);
    const digest = sha256(bytes);
    tables.set(digest, { table: added, bytes });
    return digest;
  };
  const cell = { test: test && add(test), table: add(table), steps };
  return { job: asStored({ release: VERSION, cells: [cell] }), tables };
}

/** Reads test rows with the training table's column types, and checks that they can be scored. */
async function readTest(
  source: Source,
  options: ReadOptions,
  table: Table,
  [settings]: Settings[],
): Promise<Table> {
  const dataset = toDataset(table, settings);
  const categorical = namesOf(dataset.features.filter(({ type }) => type === "category"));
  const { table: test } = await readTable(source, { ...options, categorical });
  heldOutTable(dataset, test);
  return test;
}

/** Parses the file once, and checks the request against it. */
export async function ingest(
  request: Request,
  file: Source,
  testFile?: Source,
): Promise<Draft & { input: Input; id: string }> {
  const source = fingerprinted(file);
  const options = pickOptions(readSchema, request.shared);
  const reading = await readTable(source, options);
  const { steps, notes } = resolveRequest(reading.table, request, testFile !== undefined);
  const draft = draftJob(
    steps,
    reading.table,
    testFile && (await readTest(testFile, options, reading.table, steps)),
  );
  const input = asStored({
    name: file.name,
    sha256: source.sha256(),
    options,
    test: testFile?.name,
    notes: [...reading.notes, ...notes],
  });
  return { ...draft, input, id: digestOf([draft.job, input.sha256]).slice(0, 16) };
}

export async function storeJob(store: Store, { job, tables }: Draft): Promise<OpenJob> {
  const open = new OpenJob(store, job);
  for (const [digest, { table, bytes }] of tables) {
    await store.put(tableKey(digest), bytes);
    open.useTable(digest, table);
  }
  await save(store, JOB_KEY, job);
  return open;
}
