// Bounds on memory, to refuse a table before it is tried. `npm run bench -- fleet memory` holds them to real peaks.

import { quote } from "../../core/errors.ts";
import { sum } from "../../core/numeric/arrays.ts";
import { USUAL_INDICATORS } from "../../core/preparation/fit.ts";
import { LEAST_FILLED_ROWS } from "../../core/preparation/rare-columns.ts";
import { heldCells } from "../../core/table/sparse.ts";
import type { Table } from "../../core/table/table.ts";
import type { Source, TableSize } from "../../formats/source.ts";
import { definitions } from "../../tasks/registry.ts";
import type { JobCell } from "../job.ts";
import type { Draft } from "./draft.ts";

export const MEGABYTE = 2 ** 20;
const RUNTIME_MEGABYTES = 150;
/** While a file is read: a cell in its column, in the stored table, and on its way to S3. */
const BYTES_A_READ_CELL = 8 * 3;

/** A prepared fold: its matrix, and the learner's own copies of it. */
const BYTES_A_CELL = 8 * 3;
/** Parents, offspring and an optimizer's memory, each also in a checkpoint. */
const BYTES_A_GENE = 4 * 6;

const megabytesFor = (bytes: number): number => Math.ceil(RUNTIME_MEGABYTES + bytes / MEGABYTE);

export function megabytesToRead({ cells, heldBytes = 0 }: TableSize): number {
  return megabytesFor(BYTES_A_READ_CELL * cells + heldBytes);
}

function megabytesToSearch(
  { steps }: JobCell,
  { table, bytes }: { table: Table; bytes: Uint8Array },
): number {
  const staysSparse = steps.every(({ task }) => definitions[task].staysSparse);
  const widths = table.columns.map((column) =>
    column.type === "category"
      ? Math.min(column.levels.length, USUAL_INDICATORS)
      : +(!staysSparse || heldCells(column, Infinity) >= LEAST_FILLED_ROWS),
  );
  const genes = steps.map(
    ({ task, method, population }) =>
      population * (definitions[task].rowWiseMethods?.includes(method) ? table.rows : widths.length),
  );
  const added = steps.map((step) => definitions[step.task].mostNewColumns?.(step) ?? 0);
  const searching =
    BYTES_A_CELL * table.rows * sum([...widths, ...added]) + BYTES_A_GENE * Math.max(...genes);
  return megabytesFor(2 * bytes.length + searching);
}

export function megabytesOfJob({ job, tables }: Draft): number {
  return job.cells.reduce((most, cell) => {
    const stored = tables.get(cell.table);
    return stored ? Math.max(most, megabytesToSearch(cell, stored)) : most;
  }, 0);
}

/** A host's memory. */
export interface Room {
  megabytes: number;
  /** `need` starts a sentence that says how much is needed, and for what. */
  refusal(need: string, needed: number): Error;
}

function check(what: string, needed: number, room: Room): void {
  if (needed > room.megabytes) throw room.refusal(`${what} ${needed} MB`, needed);
}

/** Reading it stops as soon as it is known not to fit. */
export function withinRoom(source: Source, room: Room): Source {
  return {
    ...source,
    checkFits: (size) => check(`Reading ${quote(source.name)} needs at least`, megabytesToRead(size), room),
  };
}

export function checkJobFits(draft: Draft, room: Room): void {
  check("Searching this table needs about", megabytesOfJob(draft), room);
}
