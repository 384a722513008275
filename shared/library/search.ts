import * as z from "zod";
import { InputError } from "../core/errors.ts";
import type { Request } from "../job/ingest/request.ts";
import { parseRequest } from "../job/ingest/request.ts";
import { resolveRequest } from "../job/ingest/resolve.ts";
import type { Reduction } from "../job/reduce.ts";
import type { Watching } from "../local/drive.ts";
import { usePlugins } from "../local/plugins.ts";
import { runTable } from "../local/run-table.ts";
import { readSchema } from "../options/reading.ts";
import { hostSchema, pickOptions, problemSchema } from "../options/schemas.ts";
import { parseOptions } from "../options/validation.ts";
import type { Cells, Frame } from "./frame.ts";
import { toTable } from "./to-table.ts";

/** The options that are about the data, the model and the host, and so hold for all the steps of a chain. */
export const chainSchema = z.strictObject({
  ...problemSchema.shape,
  ...hostSchema.shape,
  ...readSchema.pick({ categorical: true, dateOrder: true }).shape,
});

export type ChainOptions = z.infer<typeof chainSchema> & Watching & { plugins?: string[] };

/** Loads the plug-ins, and checks the other options. */
export function checkOptions<Options extends ChainOptions>(
  schema: z.ZodObject,
  { onProgress, signal, plugins, ...options }: Options,
): Options {
  usePlugins(plugins);
  return { ...parseOptions(schema, options), onProgress, signal } as Options;
}

export function notFitted(): InputError {
  return new InputError("Nothing has been fitted yet. Fit first, and await it.");
}

/** Runs a task, or a chain of them, on data in memory. */
export function searchFrame(
  frame: Frame,
  targets: Cells,
  steps: Request["steps"],
  options: ChainOptions,
): Promise<Reduction> {
  const { table, target } = toTable(frame, targets, options);
  const resolved = resolveRequest(
    table,
    parseRequest({ ...pickOptions(chainSchema, options), target, steps }),
  );
  return runTable(table, resolved.steps, options);
}
