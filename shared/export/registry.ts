import type { Exporter } from "./exporter.ts";
import { exportFormulas } from "./gp.ts";
import { exportPipeline } from "./pipeline.ts";
import { exportSampling } from "./sampling.ts";
import { exportWeighting } from "./weighting.ts";

/** By task. */
export const exporters: Record<string, Exporter> = {
  // Whatever prepares the table names the kept columns, and drops the rest.
  select: () => ({}),
  sample: exportSampling,
  weight: exportWeighting,
  pipeline: exportPipeline,
  gp: exportFormulas,
};
