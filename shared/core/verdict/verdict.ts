import type { Predictions } from "../learners/learner.ts";
import { type MethodContext, streamOf } from "../methods/method.ts";
import { prepareScorer } from "../methods/scoring.ts";
import { metrics } from "../metrics/registry.ts";
import { argmax, gather, mean, range, sum, tally } from "../numeric/arrays.ts";
import { type Random, randomIndex, shuffle } from "../numeric/random.ts";
import type { Target } from "../table/dataset.ts";
import { rowsByClass } from "../table/dataset.ts";
import { rowsOf } from "../table/pool.ts";
import { type CalibrationBin, calibrationOf } from "./calibration.ts";
import { type Check, RESULT, UNTOUCHED } from "./check.ts";
import { acrossFolds, acrossResamples, CONFIDENCE, type Estimate } from "./intervals.ts";

const RESAMPLES = 200;

export type Judgement = "better" | "worse" | "same" | "unclear";

/** The result beside one rival. A positive gain is an improvement, whichever way the metric runs. */
export interface Comparison extends Estimate {
  name: string;
  score: number;
  scores: number[];
  judgement: Judgement;
}

export interface Verdict {
  /** The result beats the untouched table, and chance too. */
  improved: boolean;
  /** The mean score on rows that the search never saw, and each outer fold's. */
  score: number;
  scores: number[];
  scoredOn: "outer folds" | "test rows";
  rows: number;
  confidence: number;
  untouched: Comparison;
  /** The best of a few guesses that ignore the features. */
  chance: Comparison;
  /** The best first. */
  baselines: Comparison[];
  calibration: { result: CalibrationBin[]; untouched: CalibrationBin[] };
}

function pickRows({ values, probabilities }: Predictions, rows: Int32Array): Predictions {
  const classCount = probabilities.length / values.length;
  const places = range(classCount * rows.length).map(
    (at) => Math.floor(at / rows.length) * values.length + rows[at % rows.length],
  );
  return { values: gather(values, rows), probabilities: gather(probabilities, places) };
}

/** Always the commonest class or the mean; always the positive class; and the result's predictions, shuffled. */
function guessesFor(
  { classes, positive }: Target,
  { answers, predictions }: Check,
  random: Random,
): Predictions[] {
  const sizes = tally(answers, classes.length);
  const probabilities = new Float64Array(classes.length * answers.length).map(
    (_, at) => sizes[Math.floor(at / answers.length)] / answers.length,
  );
  const constants = classes.length > 0 ? [argmax(sizes), positive] : [mean(answers)];
  const shuffled = pickRows(predictions[RESULT], shuffle(range(answers.length), random));
  return [...constants.map((value) => ({ values: answers.map(() => value), probabilities })), shuffled];
}

/** Each row is replaced by a random one of its own class, so that no resample lacks a class. */
function resampler(target: Target, answers: Float64Array): (random: Random) => Int32Array {
  const classes = rowsByClass({ ...target, values: answers }, range(answers.length));
  return (random) => rowsOf(classes.map((rows) => rows.map(() => rows[randomIndex(random, rows.length)])));
}

function judge({ low, high }: Estimate): Judgement {
  if (low > 0) return "better";
  if (high < 0) return "worse";
  return low === 0 && high === 0 ? "same" : "unclear";
}

/** Absent if the metric is undefined on the held-out rows. */
export function verdictOf(context: MethodContext, allChecks: Check[]): Verdict | undefined {
  const { target } = context.dataset;
  const { metric } = context.settings;
  const sign = metrics[metric].higherIsBetter ? 1 : -1;
  const scoreOf = (answers: Float64Array, predictions: Predictions): number =>
    prepareScorer(target, metric, answers)(predictions);
  const checks = allChecks.filter(({ answers, predictions }) =>
    Number.isFinite(scoreOf(answers, predictions[RESULT])),
  );
  const tested = allChecks.length === 1;
  if (checks.length < (tested ? 1 : 2)) return undefined;
  const scoresOf = (rival: Predictions[]): number[] =>
    checks.map(({ answers }, fold) => scoreOf(answers, rival[fold]));
  const named = (name: string): Predictions[] => checks.map(({ predictions }) => predictions[name]);
  const own = scoresOf(named(RESULT));
  const rows = sum(checks.map(({ answers }) => answers.length));

  function resampledGains([rival]: Predictions[]): number[] {
    const [{ answers, predictions }] = checks;
    const random = streamOf(context, "resamples");
    const resample = resampler(target, answers);
    return Array.from({ length: RESAMPLES }, () => {
      const picked = resample(random);
      const [ours, theirs] = [predictions[RESULT], rival].map((each) =>
        scoreOf(gather(answers, picked), pickRows(each, picked)),
      );
      return sign * (ours - theirs) || 0;
    });
  }

  function compare(name: string, rival: Predictions[]): Comparison {
    const scores = scoresOf(rival);
    const gains = scores.map((score, fold) => sign * (own[fold] - score) + 0);
    const estimate = tested
      ? acrossResamples(gains[0], resampledGains(rival))
      : acrossFolds(gains, rows / sum(checks.map(({ trainingRows }) => trainingRows)));
    return { name, score: mean(scores), scores, ...estimate, judgement: judge(estimate) };
  }

  const random = streamOf(context, "chance");
  const byFold = checks.map((check) => guessesFor(target, check, random));
  const guesses = byFold[0].map((_, guess) => byFold.map((ofFold) => ofFold[guess]));
  const chance = compare("chance", guesses[argmax(guesses.map((guess) => sign * mean(scoresOf(guess))))]);
  const untouched = compare(UNTOUCHED, named(UNTOUCHED));
  const others = Object.keys(checks[0].predictions)
    .filter((name) => name !== RESULT && name !== UNTOUCHED)
    .sort();
  return {
    improved: untouched.judgement === "better" && chance.judgement === "better",
    score: mean(own),
    scores: own,
    scoredOn: tested ? "test rows" : "outer folds",
    rows,
    confidence: CONFIDENCE,
    untouched,
    chance,
    baselines: others.map((name) => compare(name, named(name))).sort((a, b) => a.gain - b.gain),
    calibration: {
      result: calibrationOf(target, checks, RESULT),
      untouched: calibrationOf(target, checks, UNTOUCHED),
    },
  };
}
