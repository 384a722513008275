import type { Comparison, Judgement, Verdict } from "../../core/verdict/verdict.ts";
import { count, figure } from "../../core/wording.ts";
import type { Lead } from "../../report/page.ts";
import type { Section } from "../../report/section.ts";
import type { Result } from "../result.ts";

const HEADLINES: Record<Judgement, string> = {
  better: "It helped",
  worse: "It did harm: keep the table as it was",
  same: "No difference",
  unclear: "No clear gain",
};

const STANDING: Record<Judgement, string> = {
  better: "It also beats",
  worse: "It loses to",
  same: "It equals",
  unclear: "It is not clearly different from",
};

/** Past this, an exponent is easier to read. */
const MOST_DECIMALS = 6;

/** A gain is shown to the decimal place of the score that it changes, or to its own first digit if that is later. */
function signed(gain: number, score: number): string {
  const size = Math.abs(gain);
  const placesFor = (value: number, digits: number): number => digits - Math.ceil(Math.log10(value || 1));
  const decimals = Math.max(
    0,
    placesFor(Math.max(Math.abs(score), size), 3),
    size > 0 ? placesFor(size, 1) : 0,
  );
  return `${gain < 0 ? "−" : "+"}${decimals > MOST_DECIMALS ? figure(size) : size.toFixed(decimals)}`;
}

const intervalText = ({ low, high, score }: Comparison): string =>
  `${signed(low, score)} to ${signed(high, score)}`;

function metricName({ options, table }: Result): string {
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

export function leadOf(result: Result): Lead {
  const { verdict, options } = result;
  if (!verdict) return unchecked(result);
  const { score, untouched, chance, baselines, improved, confidence } = verdict;
  const atChance = chance.judgement !== "better";
  const standing = (best: Comparison): string =>
    STANDING[best.judgement].replace(improved ? "" : " also", "");
  const sentences = [
    `On rows that the search never saw, ${metricName(result)} was ${figure(score)}, against ${figure(untouched.score)} for ` +
      `${options.model} on the untouched table: a gain of ${signed(untouched.gain, untouched.score)} ` +
      `(${100 * confidence}% interval ${intervalText(untouched)}).`,
    untouched.judgement === "same" && "No held-out score moved, so nothing speaks for changing the table.",
    atChance &&
      `Guessing without the features scores ${figure(chance.score)}, and the result is not clearly better than that.`,
    baselines.length > 0 &&
      `${standing(baselines[0])} the best cheap baseline, ${baselines[0].name}, at ${figure(baselines[0].score)} (gain ${intervalText(baselines[0])}).`,
  ].filter((sentence) => sentence !== false);
  if (untouched.judgement === "worse") return { headline: HEADLINES.worse, tone: "bad", sentences };
  if (atChance) return { headline: "No better than chance", tone: "bad", sentences };
  return { headline: HEADLINES[untouched.judgement], tone: improved ? "good" : "neutral", sentences };
}

export function heldOutSection(result: Result, verdict: Verdict): Section {
  const { score, scores, untouched, baselines, chance, scoredOn, rows, confidence } = verdict;
  const rivals = [untouched, ...baselines];
  const text =
    scoredOn === "test rows"
      ? `Scored on your ${count(rows, "test row")}. The intervals come from resampling those rows.`
      : `The whole search was repeated in ${scores.length} outer folds, and scored on the rows that each left out. ` +
        (rows < result.table.rows - result.table.rowsWithoutTarget
          ? `The folds scored ${count(rows, "row")} of the table. `
          : "") +
        "Dots are folds and bars are means. The intervals allow for the overlap between the folds' training rows.";
  const items = [{ name: "result", score, scores }, ...rivals].map(({ name, score, scores }, at) => ({
    label: name,
    mean: score,
    values: scores,
    emphasised: at === 0,
  }));
  const lines = [...rivals, chance].map((rival) => [
    rival.name,
    figure(rival.score),
    signed(rival.gain, rival.score),
    intervalText(rival),
  ]);
  return {
    heading: "Held-out scores",
    text,
    chart: { kind: "spread", axis: metricName(result), items },
    table: {
      header: ["", result.options.metric, "the result's gain", `${100 * confidence}% interval`],
      rows: [["result", figure(score), "", ""], ...lines],
    },
  };
}

export function calibrationSection({ calibration }: Verdict): Section[] {
  const points = Object.entries(calibration).flatMap(([series, bins]) =>
    bins.map(({ predicted, observed }) => ({ x: predicted, y: observed, series })),
  );
  if (points.length === 0) return [];
  const text =
    "How often each predicted probability came true on held-out rows. Points off the dashed line mean that the " +
    "probabilities cannot be taken at face value; rebalancing usually inflates the rare class's.";
  return [
    {
      heading: "Calibration",
      text,
      chart: { kind: "lines", x: "predicted probability", y: "observed share", diagonal: true, points },
    },
  ];
}
