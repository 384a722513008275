import { learners } from "../../core/learners/registry.ts";
import type { ParameterValues } from "../../core/parameters.ts";
import { withoutAliases } from "../../options/validation.ts";
import type { PipelineSettings } from "./search/pipeline.ts";
import { RANGES } from "./search/ranges.ts";

/** The model's settings that a search may change. One that the user gave is held, even at its default. */
export function tunableSettings({
  ranges,
  model,
  asked,
}: Pick<PipelineSettings, "ranges" | "model" | "asked">): string[] {
  const typed = (asked.step.modelOptions ?? asked.shared.modelOptions ?? {}) as ParameterValues;
  const given = withoutAliases(model, learners[model].parameters, typed);
  return Object.keys(RANGES[ranges].models[model] ?? {}).filter((name) => given[name] === undefined);
}
