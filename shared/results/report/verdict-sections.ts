import type { Verdict } from "../../core/verdict/verdict.ts";
import { count, figure } from "../../core/wording.ts";
import { intervalText, signed } from "../../report/gains.ts";
import type { Section } from "../../report/section.ts";
import type { Result } from "../result.ts";
import { metricName } from "./verdict-words.ts";

export function heldOutSection(result: Result, verdict: Verdict): Section {
  const { score, scores, untouched, baselines, chance, scoredOn, rows, confidence } = verdict;
  const rivals = [untouched, ...baselines];
  const text =
    scoredOn === "test rows"
      ? `Scored on your ${count(rows, "test row")}. The intervals come from resampling those rows, with any group or period kept whole.`
      : `The whole search was repeated in ${scores.length} outer folds, and scored on the rows that each left out. ` +
        (rows < result.table.rows - result.table.rowsWithoutTarget
          ? `The folds scored ${count(rows, "row")} of the table. `
          : "") +
        "Dots are folds and bars are means. The intervals come from resampling the held-out rows, and widen where the folds disagree.";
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

export function metricsSection({ options }: Result, { metrics }: Verdict): Section {
  const rows = Object.entries(metrics).map(([name, { result, untouched }]) => [
    name,
    figure(result),
    figure(untouched),
  ]);
  return {
    heading: `Held-out scores by metric; ${options.metric} decides`,
    table: { header: ["metric", "result", "untouched"], rows },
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
      chart: {
        kind: "lines",
        x: "predicted probability",
        y: "observed share",
        shares: true,
        diagonal: true,
        points,
      },
    },
  ];
}
