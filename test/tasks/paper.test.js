import { describe, expect, test } from "vitest";
import { toDataset } from "../../shared/core/table/dataset.ts";
import { paperSampling } from "../../shared/tasks/sample/search/paper.ts";
import { paperSelection } from "../../shared/tasks/select/search/paper.ts";
import { paperWeighting } from "../../shared/tasks/weight/search/paper.ts";
import { tableOf } from "../support/tables.js";

const table = await tableOf("a,b,c,y\n1,x,1,p\n2,y,2,p\n3,z,3,p\n4,x,4,q\n5,y,5,q\n6,z,6,\n");
const dataset = toDataset(table, { target: "y" });
const context = { dataset, settings: { keep: [], minColumns: 1, asked: { step: {} } } };
const tasks = { select: paperSelection, sample: paperSampling, weight: paperWeighting };
const everyRow = { train: Int32Array.of(0, 1, 2, 3, 4) };

const decode = (task, genes) => tasks[task].encode(context, everyRow).decode(Float32Array.from(genes));

describe("select", () => {
  /** A fold lists its runs' masks, with the best run first. */
  const reduce = (...folds) => {
    const choiceOf = (mask) => ({ features: Array.from(mask, Number) });
    const winners = folds.map((runs) => ({ choices: runs.map(choiceOf) }));
    return tasks.select.reduce(context, winners).features.join("");
  };

  test("has one gene for a categorical column, and one for the threshold", () => {
    expect(tasks.select.encode(context, everyRow).space.size).toBe(4);
  });

  test("keeps the columns whose gene reaches the threshold", () => {
    expect([...decode("select", [0.5, 0.25, 0.75, 0.5]).features]).toEqual([1, 0, 1]);
  });

  test("never decodes to no columns", () => {
    expect([...decode("select", [0.1, 0.3, 0.2, 0.9]).features]).toEqual([0, 1, 0]);
  });

  test("reduces to the mode of the folds' best runs", () => {
    expect(reduce(["101", "010"], ["100", "010"], ["011", "010"])).toBe("101");
  });

  test("settles a tie by all the runs, and keeps on a second tie", () => {
    expect(reduce(["110", "101"], ["001", "100"])).toBe("101");
  });

  test("keeps the column that most runs chose when none has a majority", () => {
    expect(reduce(["100", "001"], ["010"], ["001"])).toBe("001");
  });
});

const winnersOf = (...folds) =>
  folds.map(([train, weights]) => ({ split: { train }, choices: [{ weights }] }));

describe("sample", () => {
  test("counts a row by the bin that holds its gene, with the widths scaled to fill the range", () => {
    expect([...decode("sample", [0.49, 0.5, 0.7, 0.8, 0.99, 1, 0.25, 0.25, 0.25, 0.25]).weights]).toEqual([
      0, 1, 2, 3, 4,
    ]);
  });

  test("reduces to the mode over the folds that trained on a row; a tie changes least", () => {
    const winners = winnersOf(
      [
        [0, 1, 2, 3],
        [4, 0, 0, 3],
      ],
      [
        [0, 1, 2, 4],
        [4, 1, 2, 0],
      ],
      [
        [0, 3],
        [1, 4],
      ],
    );
    expect([...tasks.sample.reduce(context, winners).counts]).toEqual([4, 1, 2, 3, 0, 1]);
  });

  test("never loses a whole class", () => {
    const winners = winnersOf([everyRow.train, [2, 0, 1, 0, 0]]);
    expect([...tasks.sample.reduce(context, winners).counts]).toEqual([2, 0, 1, 1, 1, 1]);
  });
});

describe("weight", () => {
  test("scales the genes up to at most 2", () => {
    expect([...decode("weight", [0, 0.25, 0.5, 1, 1, 0.75]).weights]).toEqual([0, 0.375, 0.75, 1.5, 1.5]);
  });

  test("reduces to the mean over the folds that trained on a row", () => {
    const winners = winnersOf(
      [
        [0, 1, 2],
        [1, 2, 0],
      ],
      [
        [0, 3, 4],
        [2, 0.5, 0.25],
      ],
    );
    expect([...tasks.weight.reduce(context, winners).weights]).toEqual([1.5, 2, 0, 0.5, 0.25, 1]);
  });
});
