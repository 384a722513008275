import type { Exporter } from "./exporter.ts";
import { exportPipeline } from "./pipeline.ts";

/** By task. */
export const exporters: Record<string, Exporter> = {
  // Whatever prepares the table names the kept columns, and drops the rest.
  select: () => ({}),
  pipeline: exportPipeline,
};
