import type { Settings } from "../../../core/settings.ts";

export interface SamplingSettings extends Settings {
  underSampleOnly: boolean;
}
