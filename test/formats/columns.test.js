import { describe, expect, test } from "vitest";
import { columnsOf, read } from "./support.js";

const tableWith = (cells) => `x,row\n${cells.map((cell, row) => `${cell},${row}\n`).join("")}`;
const cellsOf = async (cells, options) => (await columnsOf("t.csv", tableWith(cells), options)).x;
const notesOn = async (cells, options) => (await read("t.csv", tableWith(cells), options)).notes.join("\n");
const times = (count, ...cells) => Array(count).fill(cells).flat();
const MEASURES = Array.from({ length: 60 }, (_, row) => row + 0.5);

test.each(["NA", "n/a", "NaN", "null", "?", "#N/A", "None", "-", ".", "  "])(
  "%j is blank among numbers",
  async (cell) => {
    expect(await cellsOf([1, cell, 3])).toEqual([1, null, 3]);
  },
);

test("--missing blanks a number however it is written, and a word in any column", async () => {
  expect(await cellsOf([1, -999, "-999.0"], { missing: ["-999"] })).toEqual([1, null, null]);
  expect(await cellsOf(["a", "unknown"], { missing: ["unknown"] })).toEqual(["a", null]);
});

test("a few numbers among categories are categories, and keep their text", async () => {
  expect(await cellsOf(["1.10", "beta", "1.1", "rc", "007", "dev"])).toEqual([
    "1.10",
    "beta",
    "1.1",
    "rc",
    "007",
    "dev",
  ]);
});

test("a scale with an open end is read as categories, with a note", async () => {
  const cells = times(10, "0", "0", "1", "1", "2", "3+");
  expect(await cellsOf(cells)).toEqual(cells);
  expect(await notesOn(cells)).toContain('mixes numbers with texts such as "3+"');
});

test("a word that stands in for many measurements is refused, and either option settles it", async () => {
  const cells = [...MEASURES, ...times(20, "unknown")];
  await expect(cellsOf(cells)).rejects.toThrow(/Line 62 .*--missing "unknown".*--categorical "x"/);
  expect(await cellsOf(cells, { missing: ["unknown"] })).toEqual([...MEASURES, ...times(20, null)]);
  expect(await cellsOf(cells, { categorical: ["X"] })).toEqual(cells.map(String));
});

test("codes are one level however they are written, and blank where numbers would be", async () => {
  expect(await cellsOf(["1", "1.0", "01", "NA"], { categorical: ["x"] })).toEqual(["1", "1", "01", null]);
});

test("categories that may be mistakes get a note", async () => {
  expect(await notesOn(["male", "Male", "female"])).toContain('"male", "Male"');
  expect(await notesOn(["$5", "€7.50"])).toContain("mixes units");
});

describe("in the target", () => {
  const cells = ["yes", "NA", "no", "?", "None"];

  test("NA and ? are blanks while None is a class, and notes say both", async () => {
    expect(await cellsOf(cells, { target: "X" })).toEqual(["yes", null, "no", null, "None"]);
    expect(await notesOn(cells, { target: "x" })).toMatch(
      /"NA" is read as blank in 1 row.*"None" is read as a class/s,
    );
  });

  test("--categorical makes them classes", async () => {
    expect(await cellsOf(cells, { target: "x", categorical: ["x"] })).toEqual(cells);
  });
});

test("points that may group thousands are refused until the mark is named", async () => {
  const text = "balance;y\n784;a\n1.787;b\n-4.789;a\n12.000;b\n";
  await expect(columnsOf("t.csv", text)).rejects.toThrow(/^Line 3 .* "1.787" .* --decimal/);
  expect((await columnsOf("t.csv", text, { decimal: "," })).balance).toEqual([784, 1787, -4789, 12000]);
  expect((await columnsOf("t.csv", text, { decimal: "." })).balance).toEqual([784, 1.787, -4.789, 12]);
  expect((await columnsOf("t.csv", text, { categorical: ["Balance"] })).balance[1]).toBe("1.787");
  expect((await columnsOf("t.csv", text, { ignore: ["Balance"] })).y).toEqual(["a", "b", "a", "b"]);
  expect((await columnsOf("t.csv", `${text}0.5;a\n`)).balance[1]).toBe(1.787);
  expect((await columnsOf("t.csv", text.replace("784", "7.840"))).balance[1]).toBe(1.787);
});

test("a row of dashes under the header is no row of data", async () => {
  expect(await columnsOf("t.csv", "x,y,z\n---,-,\n1,a,2\n-,-,-\n")).toEqual(
    await columnsOf("t.csv", "x,y,z\n1,a,2\n-,-,-\n"),
  );
});
