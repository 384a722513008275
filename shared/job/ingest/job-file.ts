// A job file: a task's or a chain's options, where its data is, and for a sweep the values to cross.

import * as z from "zod";
import { InputError, messageOf, quote } from "../../core/errors.ts";
import { range } from "../../core/numeric/arrays.ts";
import { type HostOptions, hostSchema, pickOptions } from "../../options/schemas.ts";
import { dollars, parseOptions } from "../../options/validation.ts";

const MOST_CELLS = 50_000;

/** One task or chain on one table. `data` and `test` are names that only a host can open. */
export interface CellSpec {
  data?: string;
  test?: string;
  [option: string]: unknown;
}

export interface JobSpec extends CellSpec {
  sweep?: Record<string, unknown>;
}

/** A job file, parted into what decides the answer and what does not. */
export interface JobFile {
  spec: JobSpec;
  host: HostOptions;
  out?: string;
  costCap?: number;
}

export interface SweepCell {
  /** The values that the sweep chose. */
  varied: Record<string, unknown>;
  spec: CellSpec;
}

const path = z.string("must be a path").min(1, "must be a path");
const frameSchema = z
  .strictObject({
    data: path,
    test: path,
    out: path,
    costCap: dollars,
    sweep: z.record(z.string(), z.unknown(), "must map options to lists of values"),
  })
  .partial();
const spanSchema = z.strictObject({ from: z.int(), to: z.int() });

/** Each value of these axes is an object of several options that belong together. */
const BUNDLED_AXES = ["tables", "variants"];
const NEVER_SWEPT = ["out", "costCap", "sweep", ...Object.keys(hostSchema.shape)];

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function partJobFile(given: Record<string, unknown>): JobFile {
  if ("plugins" in given || "plugin" in given)
    throw new InputError(
      "A job file cannot load code. Name a plug-in with --plugin, or deploy the fleet with it.",
    );
  const { out, costCap } = parseOptions(frameSchema, pickOptions(frameSchema, given), {
    kind: "field",
    label: (name) => `The job's "${name}"`,
  });
  const kept = Object.entries(given).filter(([name]) => name === "sweep" || !NEVER_SWEPT.includes(name));
  const host = parseOptions(hostSchema, pickOptions(hostSchema, given));
  return { spec: Object.fromEntries(kept), host, out, costCap };
}

export function parseJobJson(text: string, name: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${quote(name)} is not JSON: ${quote(messageOf(error))}. Repair it.`);
  }
  if (!isObject(value)) throw new InputError(`${quote(name)} must hold one object of options.`);
  return value;
}

function checkCellCount(count: number): void {
  if (count > MOST_CELLS)
    throw new InputError(`This sweep has over ${MOST_CELLS} cells. Split it, or give each cell more "runs".`);
}

function choicesOf(axis: string, given: unknown): Record<string, unknown>[] {
  const span = spanSchema.safeParse(given).data;
  const length = span ? Math.max(0, span.to - span.from + 1) : 0;
  checkCellCount(length);
  const values = span ? Array.from(range(length), (at) => span.from + at) : given;
  if (!Array.isArray(values) || values.length === 0)
    throw new InputError(`The sweep's ${quote(axis)} must be a list of values, or {"from": 1, "to": 10}.`);
  const bundled = BUNDLED_AXES.includes(axis);
  if (bundled && !values.every(isObject))
    throw new InputError(`Each of the sweep's ${quote(axis)} must be an object of options.`);
  const choices = bundled ? values : values.map((value) => ({ [axis]: value }));
  const fixed = NEVER_SWEPT.find((name) => choices.some((choice) => name in choice));
  if (fixed) throw new InputError(`A sweep cannot vary "${fixed}". Set it once, outside "sweep".`);
  return choices;
}

/** Every combination, the first axis slowest. A job that is no sweep is its own one cell. */
export function cellsOf({ sweep = {}, ...base }: JobSpec): SweepCell[] {
  let crossed: SweepCell["varied"][] = [{}];
  for (const [axis, values] of Object.entries(sweep)) {
    const choices = choicesOf(axis, values);
    checkCellCount(crossed.length * choices.length);
    crossed = crossed.flatMap((earlier) => choices.map((choice) => ({ ...earlier, ...choice })));
  }
  return crossed.map((varied) => ({ varied, spec: { ...base, ...varied } }));
}

/** One cell of a sweep as a job of its own. Cells are numbered from 1. */
export function cellOf(spec: JobSpec, number: number): CellSpec {
  const cells = cellsOf(spec);
  if (!spec.sweep || !cells[number - 1])
    throw new InputError(spec.sweep ? `--cell must be from 1 to ${cells.length}.` : "--cell needs a sweep.");
  return cells[number - 1].spec;
}

/** The names of the files that a job reads. */
export function filesOf(spec: JobSpec): string[] {
  const names = cellsOf(spec).flatMap(({ spec: { data, test } }) => [data, test]);
  return [...new Set(names.filter((name) => typeof name === "string"))];
}
