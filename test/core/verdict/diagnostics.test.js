import { expect, test } from "vitest";
import { diagnosticsOf } from "../../../shared/core/verdict/diagnostics.ts";
import { runOn } from "../../support/jobs.js";
import { plantedRecords } from "../../support/tables.js";

test("the curve has a point for each distinct probability, and the matrix has true classes as rows", () => {
  const foldOf = (answers, chances) => ({
    truth: { values: Float64Array.from(answers), classCount: 2, positive: 1 },
    predictions: {
      values: Float64Array.from(chances, (chance) => +(chance > 0.5)),
      probabilities: Float64Array.from([...chances.map((chance) => 1 - chance), ...chances]),
    },
  });
  expect(diagnosticsOf([foldOf([1, 0], [0.9, 0.7]), foldOf([1, 0], [0.7, 0.1])])).toEqual({
    confusion: [
      [1, 1],
      [0, 2],
    ],
    curve: [
      { recall: 0.5, falsePositiveRate: 0, precision: 1 },
      { recall: 1, falsePositiveRate: 0.5, precision: 2 / 3 },
      { recall: 1, falsePositiveRate: 1, precision: 0.5 },
    ],
  });
});

test("a residual is the target less the prediction", () => {
  const values = Float64Array.from({ length: 11 }, (_, row) => 100 + row);
  const fold = { truth: { values, classCount: 0 }, predictions: { values: values.map(() => 100) } };
  expect(diagnosticsOf([fold]).residuals).toEqual([{ predicted: 100, low: 1, median: 5, high: 9 }]);
});

test("the planted columns are the important ones", async () => {
  const { result } = await runOn(plantedRecords({ rows: 400 }), {
    task: "select",
    method: "none",
    model: "logistic",
  });
  const { importance } = result.verdict;
  expect(
    importance
      .slice(0, 3)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(["colour", "signal1", "signal2"]);
  expect(importance[3].rise).toBeLessThan(0.05);
});
