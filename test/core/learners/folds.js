import { learners } from "../../../shared/core/learners/registry.ts";
import { defaultsOf } from "../../../shared/core/parameters.ts";
import { matrixOf } from "../../support/tables.js";

/** The first `trainRows` rows of `X` are trained on, and the rest are predicted. */
export function foldOf({ X, y, trainRows = y.length, classCount, levelCounts }) {
  const rows = X.map((row) => row.map((value) => value ?? Number.NaN));
  const [train, validation] = [matrixOf(rows.slice(0, trainRows)), matrixOf(rows.slice(trainRows))];
  return { train, validation, targets: Float64Array.from(y.slice(0, trainRows)), classCount, levelCounts };
}

export function prepare(model, fold, { options, probabilities = false, seed = "0" } = {}) {
  const parameters = { ...defaultsOf(learners[model].parameters), ...options };
  return learners[model].prepare(fold, { parameters, probabilities, seed });
}

/** One fit on every column. */
export function fitAll(model, data, { weights, ...context } = {}) {
  const refit = prepare(model, foldOf(data), { probabilities: true, ...context });
  return refit({ mask: new Uint8Array(data.X[0].length).fill(1), weights });
}
