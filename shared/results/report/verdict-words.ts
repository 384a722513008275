import type { Settings } from "../../core/settings.ts";
import type { Judgement } from "../../core/verdict/intervals.ts";
import type { Comparison, Verdict } from "../../core/verdict/verdict.ts";
import { count, figure, grouped } from "../../core/wording.ts";
import { intervalText, signed } from "../../report/gains.ts";
import type { Lead } from "../../report/page.ts";
import { definitions, searches } from "../../tasks/registry.ts";
import { commandOf } from "../repeat.ts";
import type { Result } from "../result.ts";
import { keptColumnsOf } from "../result.ts";

const HEADLINES: Record<Judgement, string> = {
  better: "It helped",
  worse: "It did harm: keep the table as it was",
  same: "No difference",
  unclear: "No clear gain",
};

const STANDING: Record<Judgement, string> = {
  better: "It beats",
  worse: "It loses to",
  same: "It equals",
  unclear: "It is not clearly different from",
};

export function metricName({ options, table }: Result): string {
  const aboutOneClass = ["f1", "pr-auc"].includes(options.metric) && table.positiveClass !== undefined;
  return aboutOneClass ? `${options.metric} for "${table.positiveClass}"` : options.metric;
}

function unchecked({ score, options }: Result): Lead {
  const own =
    score === null
      ? []
      : [
          `The search's own ${options.objective ? `objective, ${options.objective},` : options.metric} was ${figure(score)}. It chose by that score, so expect worse on new rows.`,
        ];
  const remedy = "For a verdict, run it with --check 5 or with --test FILE.";
  return { headline: "Not checked on unseen rows", tone: "neutral", sentences: [...own, remedy] };
}

/** The rival to speak of: one that beats the result, or else the best. */
function chiefRival({ baselines }: Verdict): Comparison | undefined {
  return baselines.find(({ judgement }) => judgement === "worse") ?? baselines.at(0);
}

/** Such as "3 of 30 columns", if the result uses fewer columns than the table has. */
function fewerColumnsText({ steps, table }: Result): string | undefined {
  const selected = keptColumnsOf(steps);
  const kept = selected ? (table.featuresUsed ?? selected.length) : table.features;
  return kept < table.features ? `${grouped(kept)} of ${count(table.features, "column")}` : undefined;
}

function headlineOf(result: Result, verdict: Verdict): Omit<Lead, "sentences"> {
  const { untouched, chance, improved, asGood } = verdict;
  const [rival, fewerColumns] = [chiefRival(verdict), fewerColumnsText(result)];
  if (improved) {
    const matched = rival && rival.judgement !== "better";
    return {
      headline: matched ? `It helped, but ${rival.name} does as well` : HEADLINES.better,
      tone: "good",
    };
  }
  if (chance.judgement === "better" && untouched.judgement === "better")
    return { headline: `It beats the untouched table, but ${rival?.name} does better`, tone: "neutral" };
  if (asGood && fewerColumns) return { headline: `As good with ${fewerColumns}`, tone: "good" };
  if (untouched.judgement === "worse") {
    const isModel = searches[result.options.task].estimatorOf !== undefined;
    return isModel
      ? { headline: `Less accurate than ${result.options.model}`, tone: "neutral" }
      : { headline: HEADLINES.worse, tone: "bad" };
  }
  if (chance.judgement === "better") return { headline: HEADLINES[untouched.judgement], tone: "neutral" };
  return {
    headline: chance.judgement === "unclear" ? "Not shown to beat chance" : "No better than chance",
    tone: "bad",
  };
}

function rivalSentences(verdict: Verdict, data: string): string[] {
  const rival = chiefRival(verdict);
  if (!rival) return [];
  const { name, score, judgement, job } = rival;
  const worthShipping = judgement === "worse" || (judgement !== "better" && verdict.improved);
  return [
    `${STANDING[judgement]} its best rival, ${name}, at ${figure(score)} (gain ${intervalText(rival)}).`,
    ...(worthShipping && job ? [`To ship that instead: ${commandOf({ data, ...job })}`] : []),
  ];
}

/** `data` names the table in a command. */
export function leadOf(result: Result, data = "TABLE"): Lead {
  const { verdict, options } = result;
  if (!verdict) return unchecked(result);
  const { score, untouched, chance, confidence, rows, sampledFrom, tolerance } = verdict;
  const where = sampledFrom
    ? `On a sample of ${grouped(rows)} of the ${grouped(sampledFrom)} rows, which the search never saw`
    : "On rows that the search never saw";
  const fewerColumns = fewerColumnsText(result);
  const sentences = [
    `${where}, ${metricName(result)} was ${figure(score)}, against ${figure(untouched.score)} for ` +
      `${verdict.model ?? options.model} on the untouched table: a gain of ${signed(untouched.gain, untouched.score)} ` +
      `(${100 * confidence}% interval ${intervalText(untouched)}).`,
    ...result.steps.flatMap(
      ({ options: own, changes }) =>
        definitions[own.task].account?.(changes, own as Settings, verdict, fewerColumns) ?? [],
    ),
    !verdict.improved && fewerColumns && verdict.asGood
      ? `Any loss is within the tolerance of ${figure(tolerance)}.`
      : untouched.judgement === "same" &&
        "No held-out score moved, so nothing speaks for changing the table.",
    chance.judgement !== "better" &&
      `Guessing without the features scores ${figure(chance.score)}, and the result is not clearly better than that.`,
    ...rivalSentences(verdict, data),
  ].filter((sentence) => sentence !== false);
  return { ...headlineOf(result, verdict), sentences };
}
