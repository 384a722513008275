// A job that runs `predict` or `apply` with a finished result's model.
import * as z from "zod";
import { InputError } from "../core/errors.ts";
import type { Unseen } from "../formats/schema/reader.ts";
import type { JobSpec } from "../job/ingest/job-file.ts";
import { readSchema } from "../options/reading.ts";
import { parseOptions, wholeNumber } from "../options/validation.ts";
import { TICKET } from "./tickets.ts";
import type { Bill } from "./usage.ts";

const TASKS = ["predict", "apply"] as const;
const flag = z.boolean("must be true or false").optional();

const scoringSchema = readSchema.omit({ categorical: true }).extend({
  task: z.enum(TASKS),
  data: z.string("must be a path"),
  /** Absent where a client sent the model itself. A ticket can name nothing but one of this fleet's results. */
  result: z.string("must be a job's ticket").regex(TICKET, "must be a job's ticket").optional(),
  format: z.enum(["csv", "parquet", "xlsx"], "must be csv, parquet or xlsx").optional(),
  predict: flag,
  formula: wholeNumber(1, 1e6).optional(),
  allowUnseen: flag,
});

type ScoringSpec = z.infer<typeof scoringSchema>;

/** The name under which a client sends a model. No path can be mistaken for it. */
export const SENT_MODEL = "";

export const SCORES_FORMAT = { format: "evoprep-scores", version: 1 } as const;

/** A scoring job's result.json. */
export interface ScoresResult {
  format: typeof SCORES_FORMAT.format;
  version: number;
  /** Its own ticket, and that of the result whose model it used. */
  job: string;
  result?: string;
  task: ScoringSpec["task"];
  unseen: Unseen[];
  /** The table first. */
  files: string[];
  used: Bill;
}

export const isScoring = ({ task }: JobSpec): boolean => TASKS.some((own) => own === task);

export function parseScoring(spec: JobSpec, hasModel: boolean): ScoringSpec {
  const parsed = parseOptions(scoringSchema, spec, { kind: "field", label: (name) => `The job's "${name}"` });
  if (!hasModel && parsed.result === undefined)
    throw new InputError(
      `A job that runs ${parsed.task} needs "result": the ticket of a finished job of this fleet.`,
    );
  return parsed;
}
