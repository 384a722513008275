import { asStored } from "../../core/codec.ts";
import { ifBadInput, quoteList } from "../../core/errors.ts";
import { sum } from "../../core/numeric/arrays.ts";
import type { Settings } from "../../core/settings.ts";
import { inputColumns, toDataset } from "../../core/table/dataset.ts";
import { schemaOf } from "../../core/table/schema.ts";
import { heldCells } from "../../core/table/sparse.ts";
import { findName, namesOf, type Table } from "../../core/table/table.ts";
import { heldOutTable } from "../../core/verdict/held-out.ts";
import { VERSION } from "../../core/version.ts";
import { originsBeside, readOrigins } from "../../formats/origins-file.ts";
import type { Reading } from "../../formats/read-table.ts";
import { readTable } from "../../formats/read-table.ts";
import { readLabelledTable } from "../../formats/schema/later-table.ts";
import { unseenText } from "../../formats/schema/reader.ts";
import type { ReadOptions, Source } from "../../formats/source.ts";
import { readSchema } from "../../options/reading.ts";
import { pickOptions } from "../../options/schemas.ts";
import { seal } from "../checksum.ts";
import { type Job, type JobCell, searchesOf, sha256 } from "../job.ts";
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

async function withOrigins(table: Table, name: string, open: Opener): Promise<Table> {
  const beside = originsBeside(name);
  const origins =
    beside &&
    (await open(beside)
      .then((source) => readOrigins(source, table.rows))
      .catch(ifBadInput));
  return origins ? { ...table, origins } : table;
}

/** Gathers a job's cells. However many of them use a file, it is parsed and stored once. */
export class Drafter {
  readonly cells: JobCell[] = [];
  private readonly tables: Draft["tables"] = new Map();
  private readonly digests = new Map<Table, string>();
  private readonly tests = new Map<string, ReturnType<typeof readLabelledTable>>();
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
    const options = {
      ...pickOptions(readSchema, request.shared),
      target: request.shared.target,
      ignore: request.shared.ignore,
    };
    const { table, ...file } = await this.read(open, files.data, options);
    const { steps, notes } = resolveRequest(table, request, files.test !== undefined);
    const testFile = files.test === undefined ? undefined : await open(files.test);
    const test =
      testFile &&
      (await this.readTest({ name: files.test as string, file: testFile, open }, table, steps[0], options));
    this.add(steps, table, test?.table);
    return asStored({
      ...file,
      options,
      test: testFile?.name,
      notes: [...file.notes, ...notes, ...(test?.notes ?? [])],
    });
  }

  /** Test rows are read against the training table's schema, and must be fit to score. */
  private async readTest(
    { name, file, open }: { name: string; file: Source; open: Opener },
    training: Table,
    settings: Settings,
    options: ReadOptions,
  ): Promise<Reading> {
    const dataset = toDataset(training, settings);
    const [needed, target] = [namesOf(inputColumns(dataset)), dataset.target.name];
    const names = namesOf(training.columns);
    const roles = [settings.groupColumn, settings.timeColumn, settings.weightColumn].flatMap((role) =>
      role === undefined ? [] : names[findName(names, role)],
    );
    const key = JSON.stringify([name, this.digestOf(training), needed, roles, options]);
    const reading = this.tests.getOrInsertComputed(key, () =>
      readLabelledTable(
        file,
        { schema: schemaOf(training, [...needed, target]), needed },
        { ...options, target, roles },
      ).then(async (read) => ({ ...read, table: await withOrigins(read.table, name, open) })),
    );
    const { table, unseen } = await reading;
    heldOutTable(dataset, table, settings);
    const lacking = roles.filter((role) => !namesOf(table.columns).includes(role));
    const notes = unseen.map((column) => `In the test rows: ${unseenText(column)}`);
    if (lacking.length > 0)
      notes.push(`The test table lacks ${quoteList(lacking)}, so its rows are scored without that.`);
    return { table, notes };
  }

  private read(open: Opener, name: string, options: ReadOptions): Promise<ReadFile> {
    const key = JSON.stringify([name, options]);
    return this.files.getOrInsertComputed(key, () =>
      open(name).then(async (file) => {
        const source = fingerprinted(file);
        const { table, notes } = await readTable(source, options);
        return {
          table: await withOrigins(table, name, open),
          notes,
          name: file.name,
          sha256: source.sha256(),
        };
      }),
    );
  }

  private digestOf(table: Table): string {
    return this.digests.getOrInsertComputed(table, () => {
      const bytes = seal(
        table,
        sum(table.columns.map((column) => 8 * heldCells(column, table.rows) + BYTES_BESIDE_CELLS)),
      );
      const digest = sha256(bytes);
      this.tables.set(digest, { table, bytes });
      return digest;
    });
  }
}

export function draftJob(steps: Settings[], table: Table, test?: Table): Draft {
  const drafter = new Drafter();
  drafter.add(steps, table, test);
  return drafter.draft;
}

export async function storeJob(store: Store, { job, tables }: Draft): Promise<OpenJob> {
  const open = new OpenJob(store, job, await searchesOf(job));
  for (const [digest, { table, bytes }] of tables) {
    await store.put(tableKey(digest), bytes);
    open.useTable(digest, table);
  }
  await save(store, JOB_KEY, job);
  return open;
}
