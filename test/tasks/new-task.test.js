// A task that adds columns needs nothing but its own definition: this one is defined here, and nowhere else.

import { join } from "node:path";
import { expect, test, vi } from "vitest";
import * as z from "zod";
import { columnsOfMatrix } from "../../shared/core/chain/chain.ts";
import { directMethod } from "../../shared/core/methods/units.ts";
import { range } from "../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../shared/core/numeric/random.ts";
import { columnFinder } from "../../shared/core/table/new-rows.ts";
import { namesOf } from "../../shared/core/table/table.ts";
import { applyToFile, predictToFile } from "../../shared/local/apply-file.ts";
import { runJob } from "../../shared/local/run-job.ts";
import { definitions, searches } from "../../shared/tasks/registry.ts";
import { readRecords, readText, scratch } from "../support/files.js";
import { toCsv } from "../support/tables.js";

const search = {
  methods: { direct: directMethod(() => ({})) },
  fit({ dataset }) {
    const tables = { longest: Math.max(...dataset.labelled.map((row) => lengthIn(dataset.spare[0], row))) };
    const step = { task: "measure", text: dataset.spare[0].name, keeps: namesOf(dataset.features) };
    const made = search
      .transformOf(step, tables)
      .make({ columns: dataset.spare, rows: range(dataset.target.values.length) });
    return {
      step,
      tables,
      training: { ...dataset, features: [...dataset.features, ...columnsOfMatrix(made, ["length"])] },
    };
  },
  refit: (_, context) => ({ ...context, answer: {} }),
  transformOf: ({ text, keeps }, tables) => ({
    keeps,
    reads: [text],
    makes: ["length"],
    usesTables: true,
    make({ columns, rows }) {
      const [column] = columnFinder([text])(columns);
      return {
        rows: rows.length,
        columns: 1,
        values: Float64Array.from(rows, (row) => lengthIn(column, row) / tables.longest),
      };
    },
  }),
  rivals: () => ({}),
};

const lengthIn = ({ levels, codes }, row) => levels[codes[row]].length;

searches.measure = search;
definitions.measure = {
  search,
  options: z.object({}),
  presets: {},
  defaults: () => ({ method: "direct", optimizer: "ga", population: 2 }),
  readsSpare: () => true,
  stepSchema: z.object({ task: z.literal("measure"), text: z.string(), keeps: z.array(z.string()) }),
  changes: () => ({}),
  sections: () => [],
};

// This stands for the task's folder.
vi.mock("../../shared/tasks/load-searches.ts", () => ({ loadSearches: async () => searches }));

test.each([
  [[{ task: "measure" }]],
  [
    [
      { task: "sample", method: "smote" },
      { task: "measure" },
      { task: "select", method: "anova", maxColumns: 1 },
    ],
  ],
])("%j gets a verdict, a data file, apply, predict and --train", async (steps) => {
  const random = randomStream("measure");
  const records = Array.from({ length: 90 }, (_, row) => ({
    noise: random(),
    note: `n${row + 10} ${"x".repeat(row % 3 ? 6 : 16)}`,
    y: row % 3 ? "short" : "long",
  }));
  const folder = scratch({ "in.csv": toCsv(records), "new.csv": "NOTE,noise\nfive5,0.5\n" });
  const [data, fresh, out] = ["in.csv", "new.csv", "job"].map((name) => join(folder, name));
  const { result } = await runJob({ data, target: "y", steps, out, workers: 1 });
  expect(result.verdict).toMatchObject({ improved: true, score: 1 });
  expect(readRecords(out, "data.csv")[0]).toMatchObject({ length: "1", y: "long" });
  expect(readText(out, "recipe.json")).not.toContain("longest");
  await applyToFile(out, fresh, join(folder, "applied.csv"));
  expect(readRecords(folder, "applied.csv")[0]).toMatchObject({ length: "0.25" });
  for (const train of [undefined, data]) {
    const predicted = join(folder, `${Boolean(train)}.csv`);
    await predictToFile(out, fresh, predicted, { train });
    expect(readRecords(predicted)[0].prediction).toBe("short");
  }
});
