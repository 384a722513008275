import * as z from "zod";
import type { Input } from "../job/ingest/draft.ts";
import { definitions } from "../tasks/registry.ts";
import { resultFromVersion1 } from "./migrations.ts";
import type { Result } from "./result.ts";
import { parseStored } from "./stored-json.ts";

export const RESULT_FILE = "result.json";

export interface FileResult extends Result {
  /** Equal for jobs with the same file, options and release. */
  job: string;
  input: Input;
  files: string[];
}

const stepSchema = z
  .looseObject({ options: z.looseObject({ task: z.string(), method: z.string(), optimizer: z.string() }) })
  .refine(({ options: { task }, changes }) => {
    const keptColumns = Object.hasOwn(definitions, task) ? definitions[task].keptColumns : undefined;
    return !keptColumns || keptColumns(changes) !== undefined;
  });

/** The parts of a result that other commands rely on. */
const resultSchema = z.looseObject({
  score: z.number().nullable(),
  higherIsBetter: z.boolean(),
  options: z.looseObject({ target: z.string(), metric: z.string(), model: z.string() }),
  table: z.looseObject({}),
  verdict: z
    .looseObject({
      score: z.number(),
      scores: z.array(z.number()).min(1),
      untouched: z.looseObject({ score: z.number(), gain: z.number(), low: z.number(), high: z.number() }),
      // JSON writes a score that is undefined as null.
      withoutBlocks: z.array(z.array(z.number().catch(Number.NaN))).optional(),
    })
    .optional(),
  steps: z.array(stepSchema),
  input: z.looseObject({ name: z.string(), sha256: z.string() }),
});

export function parseResult(text: string, fileName: string): FileResult {
  return parseStored(
    text,
    { name: fileName, kind: "result", version: 2, fromVersion1: resultFromVersion1 },
    resultSchema,
  ) as unknown as FileResult;
}
