import type { Predictions } from "../learners/learner.ts";
import { weightedMean } from "../metrics/metric.ts";
import { argmax, range } from "../numeric/arrays.ts";
import type { Random } from "../numeric/random.ts";
import { shuffle } from "../numeric/random.ts";
import { pickPredictions } from "./blocks.ts";
import type { Check } from "./check.ts";
import { RESULT } from "./check.ts";

/** Always the commonest class or the mean; always each of two classes; and the result's predictions, shuffled. */
export function guessesFor({ truth, predictions }: Check, random: Random): Predictions[] {
  const { values: answers, weights, classCount } = truth;
  const shares = Array.from(range(classCount), (label) =>
    weightedMean(
      answers.map((answer) => +(answer === label)),
      weights,
    ),
  );
  const probabilities = new Float64Array(classCount * answers.length).map(
    (_, at) => shares[Math.floor(at / answers.length)],
  );
  const constants =
    classCount === 2 ? [0, 1] : [classCount > 0 ? argmax(shares) : weightedMean(answers, weights)];
  if (classCount === 0) constants.push(answers.toSorted()[answers.length >> 1]);
  const shuffled = pickPredictions(predictions[RESULT], shuffle(range(answers.length), random));
  return [...constants.map((value) => ({ values: answers.map(() => value), probabilities })), shuffled];
}
