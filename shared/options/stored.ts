// The parts of a recipe that more than one task stores.

import * as z from "zod";
import type { Preparation } from "../core/preparation/preparation.ts";

export const preparationSchema: z.ZodType<Preparation> = z.discriminatedUnion("type", [
  z.object({ name: z.string(), type: z.literal("number"), fill: z.number().optional() }),
  z.object({
    name: z.string(),
    type: z.literal("category"),
    levels: z.array(z.string().nullable()),
    pooled: z.boolean(),
    fill: z.string().optional(),
    ordinal: z.boolean().optional(),
    native: z.boolean().optional(),
  }),
  z.object({ name: z.string(), type: z.literal("text"), words: z.array(z.string()) }),
]);
