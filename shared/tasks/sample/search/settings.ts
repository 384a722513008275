import type { Settings } from "../../../core/settings.ts";

export interface SamplingSettings extends Settings {
  underSampleOnly: boolean;
  /** The most synthetic rows for each row, beyond those that balance the classes. */
  mostFill: number;
}
