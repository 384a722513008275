import { exportFormulas } from "../tasks/gp/export.ts";
import { exportPipeline } from "../tasks/pipeline/export.ts";
import { exportSampling } from "../tasks/sample/export.ts";
import { exportWeighting } from "../tasks/weight/export.ts";
import type { Exporter } from "./exporter.ts";

/** By task. */
export const exporters: Record<string, Exporter> = {
  // Whatever prepares the table names the kept columns, and drops the rest.
  select: () => ({}),
  sample: exportSampling,
  weight: exportWeighting,
  pipeline: exportPipeline,
  gp: exportFormulas,
};
