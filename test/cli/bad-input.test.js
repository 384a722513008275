import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { evoprep, scratch } from "../support/files.js";
import { plantedRecords, toCsv } from "../support/tables.js";

const GOOD = toCsv(plantedRecords());
const SELECT = "select in.csv --target outcome";

test.each([
  ["an unknown target", GOOD, "select in.csv --target outcom", 'Did you mean "outcome"?'],
  ["no target", GOOD, "select in.csv", "--target must name the column to predict"],
  ["one class", "x,outcome\n1,a\n2,a\n", SELECT, 'only one class, "a"'],
  ["a class of one row", "x,outcome\n1,a\n2,a\n3,b\n", SELECT, 'Class "b" of "outcome" has only 1 row'],
  [
    "an id for a target",
    `x,outcome\n${Array.from({ length: 30 }, (_, row) => `1,p${row}\n`).join("")}`,
    SELECT,
    "30 different values, like an id",
  ],
  ["only a target", "outcome\na\nb\n", SELECT, "no column to learn from besides the target"],
  ["an empty file", "", SELECT, "is empty"],
  ["a ragged file", `${GOOD}1,2\n`, SELECT, "Line 122"],
  ["a missing file", GOOD, "select other.csv --target outcome", 'no file "other.csv"'],
  ["a folder for a file", GOOD, "select . --target outcome", "is a folder"],
  ["an unknown flag", GOOD, `${SELECT} --fold 3`, "Did you mean --folds?"],
  [
    "a word for a number",
    GOOD,
    `${SELECT} --folds many`,
    '--folds must be a whole number from 2 to 100, not "many"',
  ],
  ["a number out of range", GOOD, `${SELECT} --runs 0`, "--runs must be a whole number from 1"],
  ["an unknown model", GOOD, `${SELECT} --model constructor`, 'no model "constructor"'],
  ["a regressor on labels", GOOD, `${SELECT} --model linear`, "--model linear does not do classification"],
  [
    "a metric of the other problem",
    GOOD,
    `${SELECT} --metric mse`,
    "--metric mse does not do classification",
  ],
  ["regression on labels", GOOD, `${SELECT} --problem regression`, "needs a numeric target"],
  ["an unknown setting", GOOD, `${SELECT} --model-options depth=3`, 'Did you mean "maxDepth"?'],
  ["a setting out of range", GOOD, `${SELECT} --optimizer-options crossoverRate=2`, "from 0 to 1, not 2"],
  ["a misspelt categorical column", GOOD, `${SELECT} --categorical color`, 'Did you mean "colour"?'],
  [
    "a name that would be overwritten",
    GOOD.replace("noise1", "sample_weight"),
    "weight in.csv --target outcome",
    "already has a column",
  ],
])("%s gets one message, and nothing is written", async (_, table, words, message) => {
  const folder = scratch({ "in.csv": table });
  const { code, stdout, stderr } = await evoprep(folder, words);
  expect(stderr).toContain(message);
  expect(stderr).toMatch(/^error: .*\n(\(Did you mean.*\n)?$/);
  expect({ code, stdout, files: readdirSync(folder) }).toEqual({ code: 1, stdout: "", files: ["in.csv"] });
});
