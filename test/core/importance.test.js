import { expect, test } from "vitest";
import { fitForImportance, Rise } from "../../shared/core/chain/importance.ts";
import { learners } from "../../shared/core/learners/registry.ts";
import { defaultModel } from "../../shared/core/methods/scoring.ts";
import { randomStream } from "../../shared/core/numeric/random.ts";
import { runOn } from "../support/jobs.js";
import { plantedRecords } from "../support/tables.js";

test.each([
  ["boosting", 3],
  ["boosting", 0],
  ["forest", 2],
  ["cart", 0],
])(
  "%s's quick shuffled predictions, with %i classes, are those of predicting afresh",
  async (model, classes) => {
    const records = plantedRecords({ rows: 300, classes });
    const [{ dataset }] = (await runOn(records, { task: "select", method: "none", check: 0 })).findings;
    const training = { ...dataset, labelled: dataset.labelled.slice(0, 200) };
    function shuffledUnder(name) {
      const { predictions, withShuffled } = fitForImportance(training, dataset.labelled.slice(200), {
        ...defaultModel(name, 200),
        seed: "0",
        random: randomStream("shuffle"),
      });
      return dataset.features.flatMap((_, feature) => [
        ...(withShuffled(feature) ?? predictions)[classes ? "probabilities" : "values"],
      ]);
    }
    learners.slow = { ...learners[model], keep: { ...learners[model].keep, shuffled: undefined } };
    const [quick, afresh] = [model, "slow"].map(shuffledUnder);
    delete learners.slow;
    expect(quick).toEqual(afresh.map((value) => expect.closeTo(value, 4)));
  },
);

test("the rows of one block count as one piece of evidence", () => {
  const [before, after] = [new Float64Array(16), new Float64Array(16).fill(1)];
  const [alone, together] = [new Rise(), new Rise()];
  alone.add(before, after);
  together.add(
    before,
    after,
    Int32Array.from(before, (_, row) => row % 4),
  );
  expect([alone.evidence, together.evidence]).toEqual([4, 2]);
});
