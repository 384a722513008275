// The one schema behind the flags, the library's options and the fleet's requests.
import * as z from "zod";
import { learners } from "../core/learners/registry.ts";
import { metrics } from "../core/metrics/registry.ts";
import { optimizers } from "../core/optimizers/registry.ts";
import { PRESETS } from "./presets.ts";
import { readSchema } from "./read-options.ts";
import { oneOf, wholeNumber } from "./validation.ts";

const parameterValues = z.record(
  z.string(),
  z.union([z.number(), z.string(), z.boolean()]),
  "must map names to values",
);

/** What is searched for, and how. With the data, these decide the answer. */
export const searchSchema = z
  .strictObject({
    problem: z
      .enum(["classification", "regression"], "must be classification or regression")
      .describe("classification or regression (default: judged from the target)"),
    preset: oneOf("preset", PRESETS, "A paper's method and settings"),
    model: oneOf("model", learners, "The learner that scores candidates"),
    modelOptions: parameterValues.describe("The learner's settings"),
    metric: oneOf("metric", metrics, "The score to improve"),
    optimizer: oneOf("optimizer", optimizers, "The search algorithm"),
    optimizerOptions: parameterValues.describe("The optimizer's settings"),
    folds: wholeNumber(2, 100).describe("Stratified splits, each with its own searches"),
    runs: wholeNumber(1, 10_000).describe("Searches on each fold"),
    population: wholeNumber(2, 100_000).describe("Candidates in a generation"),
    evaluations: wholeNumber(1, 1e12).describe("Candidates scored by each search"),
    seed: wholeNumber(0, Number.MAX_SAFE_INTEGER).describe("The seed of every random choice (default: 0)"),
  })
  .partial();

/** How the work is spread. These never change the answer. */
export const hostSchema = z
  .strictObject({
    workers: wholeNumber(1, 256).describe("Threads (default: one for each core)"),
    shards: wholeNumber(1, 1000).describe("Parts that each generation is scored in"),
  })
  .partial();

export const taskSchema = z.strictObject({
  target: z.string("must name the column to predict").describe("The column to predict"),
  ...searchSchema.shape,
  ...readSchema.shape,
  ...hostSchema.shape,
});

export type SearchOptions = z.infer<typeof searchSchema>;
export type HostOptions = z.infer<typeof hostSchema>;
export type TaskOptions = z.infer<typeof taskSchema>;

/** The options that one of the schemas above covers. */
export function pickOptions<Schema extends z.ZodObject>(schema: Schema, options: object): z.infer<Schema> {
  return Object.fromEntries(
    Object.entries(options).filter(([name]) => name in schema.shape),
  ) as z.infer<Schema>;
}
