import { argmax, sum } from "../numeric/arrays.ts";
import { log } from "../numeric/portable-math.ts";
import { predictFromScores } from "./class-scores.ts";
import type { Predictor } from "./learner.ts";
import { createPredictions } from "./learner.ts";

/** A fitted naive Bayes model. */
export interface KeptGaussians {
  /** Each column's mean, from which the classes' means are measured. */
  centres: Float64Array;
  classWeights: Float64Array;
  /** A class after a class, a value for each column. */
  means: Float64Array;
  variances: Float64Array;
}

export function gaussianPredictor({ centres, classWeights, means, variances }: KeptGaussians): Predictor {
  const [width, classCount] = [centres.length, classWeights.length];
  const baseClass = argmax(classWeights);
  const constants = classWeights.map(
    (weight, label) =>
      log(weight) - 0.5 * sum(variances.subarray(label * width, (label + 1) * width).map(log)),
  );
  return (validation) => {
    const { rows, values } = validation;
    const scores = new Float64Array(classCount * rows);
    for (let label = 0; label < classCount; label++) {
      const first = label * rows;
      scores.fill(constants[label], first, first + rows);
      for (let column = 0; column < width; column++) {
        const [at, baseAt] = [label * width + column, baseClass * width + column];
        // Less one class's term, a column that is alike in all classes adds exactly 0, and drowns nothing.
        for (let row = 0; row < rows; row++) {
          const value = values[column * rows + row] - centres[column];
          const [own, base] = [value - means[at], value - means[baseAt]];
          scores[first + row] -= 0.5 * ((own * own) / variances[at] - (base * base) / variances[baseAt]);
        }
      }
    }
    const predictions = createPredictions({ validation, classCount }, true);
    predictFromScores(scores, rows, classCount, predictions);
    return predictions;
  };
}
