import type { Settings } from "../settings.ts";

const DEFAULT_TOLERANCE = "1%";

/** In the score's units. */
export function toleranceOf({ tolerance = DEFAULT_TOLERANCE }: Settings, score: number): number {
  return typeof tolerance === "number" ? tolerance : (Number.parseFloat(tolerance) / 100) * Math.abs(score);
}
