import type { IBucket } from "aws-cdk-lib/aws-s3";
import * as z from "zod";
import { DEFAULT_LIMITS, type Limits, MOST_BATCHES } from "../shared/aws/settings.ts";
import { dollars, parseOptions, texts, wholeNumber } from "../shared/options/validation.ts";

export interface EvoprepFleetProps extends Partial<Limits> {
  /** An existing bucket for the inbox, inputs and results. By default, a new one. */
  bucket?: IBucket;
  /** Comes before inbox/, inputs/ and results/ in that bucket, and ends in a slash. */
  prefix?: string;
  /** Days that working files are kept, and so that a job can be resumed. By default, 14. */
  retention?: number;
  /** Plug-in modules, which are bundled into the functions. */
  plugins?: string[];
  /** The options for an upload that has no job file beside it. */
  defaults?: Record<string, unknown>;
}

const schema = z.strictObject({
  bucket: z.custom<IBucket>((bucket) => typeof bucket === "object", "must be a CDK bucket").optional(),
  prefix: z
    .string()
    .regex(/^([\w-][\w.-]{0,39}\/){0,3}$/, 'must be like "evoprep/"')
    .default(""),
  memory: wholeNumber(256, 10_240).default(DEFAULT_LIMITS.memory),
  concurrency: wholeNumber(1, MOST_BATCHES).default(DEFAULT_LIMITS.concurrency),
  jobsAtOnce: wholeNumber(1, 100).default(DEFAULT_LIMITS.jobsAtOnce),
  costCap: dollars.default(DEFAULT_LIMITS.costCap),
  retention: wholeNumber(1, 3650).default(14),
  plugins: texts.default([]),
  defaults: z.record(z.string(), z.unknown(), "must be an object of options").optional(),
});

export function parseProps(props: EvoprepFleetProps): z.infer<typeof schema> {
  return parseOptions(schema, props, { kind: "fleet setting", label: (name) => `The fleet's "${name}"` });
}
