import type { Finding } from "../../core/chain/task-search.ts";
import { metrics } from "../../core/metrics/registry.ts";
import type { ParameterValues } from "../../core/parameters.ts";
import type { Verdict } from "../../core/verdict/verdict.ts";
import { count, figure } from "../../core/wording.ts";
import { signed } from "../../report/gains.ts";
import type { Section } from "../../report/section.ts";
import type { AutoAnswer } from "./search/method.ts";
import type { AutoSettings } from "./search/settings.ts";

export interface AutoChanges extends Pick<AutoAnswer, "model" | "chains" | "logTarget"> {
  /** The model's settings that tuning or averaging changed. */
  tuned: ParameterValues;
}

const WORDS: Record<string, string> = {
  target: "the target's logarithm",
  sample: "sampling",
  weight: "weights",
  pipeline: "preprocessing",
};

function wordsFor(name: string, model: string): string {
  return name === "model" ? `${model} regression` : (WORDS[name] ?? name);
}

export function autoChanges({ answer, settings }: Finding<AutoSettings, AutoAnswer>): AutoChanges {
  const { model, modelOptions, chains, logTarget } = answer;
  const before = settings.chains.find((chain) => chain.model === model)?.modelOptions;
  const tuned = Object.fromEntries(
    Object.entries(modelOptions).filter(([name, value]) => value !== before?.[name]),
  );
  return { model, tuned, logTarget, chains };
}

function outcomeOf({ score, kept }: { score?: number; kept: boolean }): string {
  if (score === undefined) return "found nothing";
  return kept ? "kept" : "did not pay";
}

export function autoSections(
  { model, tuned, logTarget, chains }: AutoChanges,
  { metric, folds }: AutoSettings,
): Section[] {
  const settings = Object.entries(tuned).map(([name, value]) => `${name}=${value}`);
  const rows = chains.flatMap(({ model: own, steps }, place) =>
    steps.map(({ name, score, kept }) => [
      name === "model" ? own : "",
      name === "model" ? "no step" : (WORDS[name] ?? name),
      score === undefined ? "" : figure(score),
      name === "model" ? ["chosen", "not chosen"][place] : outcomeOf({ score, kept }),
    ]),
  );
  const text = [
    `Each step was tried on top of those that were kept, in ${count(folds, "fold")} of the rows that it was searched on, so these scores are optimistic.`,
    logTarget &&
      "The model learns the target's logarithm, and its predictions are turned back. In the new columns and their charts, the target is that logarithm.",
  ];
  return [
    {
      heading: `The model is ${model}${settings.length > 0 ? `, with ${settings.join(", ")}` : ""}`,
      text: text.filter(Boolean).join("\n"),
      table: { header: ["model", "step", metric, "outcome"], rows },
      brief: true,
    },
  ];
}

/** As a percentage of the score, unless that is 0. */
function changeText(change: number, score: number): string {
  if (score === 0) return signed(change, score);
  return `${change < 0 ? "−" : "+"}${Math.abs((100 * change) / score).toFixed(1)}%`;
}

/** What each kept step added on held-out rows, as a share of the untouched score, and what did not help. */
export function autoAccount(
  { model, chains }: AutoChanges,
  settings: AutoSettings,
  verdict: Verdict,
  narrowing?: string,
): string {
  const steps = chains[0].steps.filter(({ name }) => name !== "model" || model !== settings.chains[0].model);
  const sign = metrics[settings.metric].higherIsBetter ? 1 : -1;
  const kept = steps
    .filter((step) => step.kept)
    .map(({ name }) => {
      const own = verdict.steps?.find((step) => step.name === name);
      const words = name === "select" && narrowing ? `select (${narrowing})` : wordsFor(name, model);
      if (!own) return `${words} (kept in no outer fold)`;
      return `${words} ${changeText(sign * own.gain, verdict.untouched.score)}`;
    });
  const others = steps.filter((step) => !step.kept).map(({ name }) => wordsFor(name, model));
  const list = [others.slice(0, -1).join(", "), others.at(-1)].filter(Boolean).join(" and ");
  if (kept.length === 0) return `Nothing was changed${list && `: ${list} did not help`}.`;
  return `By step: ${kept.join(", ")}${list && `; ${list} did not help`}.`;
}
