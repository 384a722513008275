import { asStored, encode } from "../../core/codec.ts";
import type { Settings } from "../../core/settings.ts";
import { toDataset } from "../../core/table/dataset.ts";
import { heldOutTable } from "../../core/table/held-out.ts";
import { namesOf, type Table } from "../../core/table/table.ts";
import { VERSION } from "../../core/version.ts";
import { readTable } from "../../formats/read-table.ts";
import type { ReadOptions, Source } from "../../formats/source.ts";
import { readSchema } from "../../options/reading.ts";
import { pickOptions } from "../../options/schemas.ts";
import { type Job, type JobCell, sha256 } from "../job.ts";
import { JOB_KEY, tableKey } from "../keys.ts";
import { OpenJob } from "../open-job.ts";
import { pluginsUsedBy } from "../plugins.ts";
import { type Store, save } from "../store.ts";
import { fingerprinted } from "./fingerprint.ts";
import type { Request } from "./request.ts";
import { resolveRequest } from "./resolve.ts";

const BYTES_BESIDE_CELLS = 256;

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

/** Finds a file by the name that a job gives it. */
export type Opener = (name: string) => Promise<Source>;

interface ReadFile extends Omit<Input, "options"> {
  table: Table;
}

/** Gathers a job's cells. However many of them use a file, it is parsed and stored once. */
export class Drafter {
  readonly cells: JobCell[] = [];
  private readonly tables: Draft["tables"] = new Map();
  private readonly digests = new Map<Table, string>();
  private readonly files = new Map<string, Promise<ReadFile>>();

  get draft(): Draft {
    const job = { release: VERSION, cells: this.cells, plugins: pluginsUsedBy(this.cells) };
    return { job: asStored(job), tables: this.tables };
  }

  add(steps: Settings[], table: Table, test?: Table): void {
    this.cells.push({ test: test && this.digestOf(test), table: this.digestOf(table), steps });
  }

  /** Checks a request against its files, and adds its cell. */
  async ingest(request: Request, files: { data: string; test?: string }, open: Opener): Promise<Input> {
    const options = { ...pickOptions(readSchema, request.shared), target: request.shared.target };
    const { table, ...file } = await this.read(open, files.data, options);
    const { steps, notes } = resolveRequest(table, request, files.test !== undefined);
    let test: ReadFile | undefined;
    if (files.test !== undefined) {
      // Test rows get the training table's column types, and must be fit to score.
      const dataset = toDataset(table, steps[0]);
      const categorical = namesOf(dataset.features.filter(({ type }) => type === "category"));
      test = await this.read(open, files.test, {
        ...options,
        categorical,
        trainedOn: namesOf(dataset.features),
      });
      heldOutTable(dataset, test.table);
    }
    this.add(steps, table, test?.table);
    return asStored({ ...file, options, test: test?.name, notes: [...file.notes, ...notes] });
  }

  private read(open: Opener, name: string, options: ReadOptions): Promise<ReadFile> {
    const key = JSON.stringify([name, options]);
    const reading =
      this.files.get(key) ??
      open(name).then(async (file) => {
        const source = fingerprinted(file);
        const { table, notes } = await readTable(source, options);
        return { table, notes, name: file.name, sha256: source.sha256() };
      });
    this.files.set(key, reading);
    return reading;
  }

  private digestOf(table: Table): string {
    let digest = this.digests.get(table);
    if (digest === undefined) {
      const bytes = encode(table, table.columns.length * (8 * table.rows + BYTES_BESIDE_CELLS));
      digest = sha256(bytes);
      this.digests.set(table, digest);
      this.tables.set(digest, { table, bytes });
    }
    return digest;
  }
}

export function draftJob(steps: Settings[], table: Table, test?: Table): Draft {
  const drafter = new Drafter();
  drafter.add(steps, table, test);
  return drafter.draft;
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
