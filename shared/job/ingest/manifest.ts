// From a job file to a checked job, with what its results need to say of where it came from.
import { InputError } from "../../core/errors.ts";
import { digestOf } from "../job.ts";
import { type Draft, Drafter, type Input, type Opener } from "./draft.ts";
import { type CellSpec, cellsOf, type JobSpec, type SweepCell } from "./job-file.ts";
import { parseRequest } from "./request.ts";

export interface TaskManifest {
  id: string;
  data: string;
  input: Input;
}

/** A sweep's cell: either refused, or one of the job's. */
export type SweepEntry = Pick<SweepCell, "varied"> & { data: string } & (
    | { error: string }
    | { cell: number; input: Input }
  );

export interface SweepManifest {
  id: string;
  entries: SweepEntry[];
}

export type Manifest = TaskManifest | SweepManifest;

export interface CheckedJob extends Draft {
  manifest: Manifest;
}

const idOf = (...parts: unknown[]): string => digestOf(parts).slice(0, 16);

function ingestCell(drafter: Drafter, { data, test, ...options }: CellSpec, open: Opener): Promise<Input> {
  const request = parseRequest(options);
  if (typeof data !== "string" || typeof (test ?? "") !== "string")
    throw new InputError('A job needs "data": the path of its table. So is "test", if it is given.');
  return drafter.ingest(request, { data, test: test ?? undefined }, open);
}

export function everyCellFailed(firstError: string): InputError {
  return new InputError(`Every cell of the sweep failed. The first: ${firstError}`);
}

async function ingestSweep(spec: JobSpec, open: Opener): Promise<CheckedJob> {
  const drafter = new Drafter();
  const entries: SweepEntry[] = [];
  for (const { varied, spec: own } of cellsOf(spec)) {
    const entry = { varied, data: String(own.data ?? "") };
    try {
      entries.push({ ...entry, cell: drafter.cells.length, input: await ingestCell(drafter, own, open) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      entries.push({ ...entry, error: error.message });
    }
  }
  if (drafter.cells.length === 0 && "error" in entries[0]) throw everyCellFailed(entries[0].error);
  const { draft } = drafter;
  return { ...draft, manifest: { id: idOf(draft.job, entries), entries } };
}

/** Parses each file once, and checks the job against it. A sweep's bad cells are noted and left out. */
export async function ingest(spec: JobSpec, open: Opener): Promise<CheckedJob> {
  if (spec.sweep) return ingestSweep(spec, open);
  const drafter = new Drafter();
  const input = await ingestCell(drafter, spec, open);
  const { draft } = drafter;
  return { ...draft, manifest: { id: idOf(draft.job, input.sha256), data: String(spec.data), input } };
}
