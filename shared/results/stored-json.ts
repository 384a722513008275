import type * as z from "zod";
import { InputError, quote } from "../core/errors.ts";

/** Reads one of our versioned JSON files. `kind` is "recipe" or "result". */
export function parseStored<Value>(
  text: string,
  file: { name: string; kind: string; version: number; fromVersion1: z.ZodType },
  schema: z.ZodType<Value>,
): Value {
  const name = quote(file.name);
  let json: { format?: unknown; version?: unknown } | undefined;
  try {
    json = JSON.parse(text);
  } catch {
    json = undefined;
  }
  if (json?.format !== `evoprep-${file.kind}`) {
    throw new InputError(
      `${name} is not a ${file.kind}, or is damaged. Give the ${file.kind}.json of a job's results.`,
    );
  }
  if (typeof json.version === "number" && json.version > file.version) {
    throw new InputError(
      `${name} was written by a newer evoprep (format ${json.version}). Upgrade to read it.`,
    );
  }
  const { data, error } = (json.version === 1 ? file.fromVersion1.pipe(schema) : schema).safeParse(json);
  if (error)
    throw new InputError(
      `${name} is damaged at ${quote(error.issues[0].path.join("."))}. Run its job again.`,
    );
  return data;
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
