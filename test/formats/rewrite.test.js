import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { outputNameFor } from "../../shared/formats/file-names.ts";
import { evoprep, readText, scratch } from "../support/files.js";
import { plantedRecords, toCsv } from "../support/tables.js";
import { toCsvText } from "./support.js";

test("long integers, leading zeros, dates and a real NA come out as they went in", async () => {
  const text = "id,zip,day,x,region\n12345678901234567890,00501,31/01/2024,1.50,NA\n2,7,01/02/2024,1e3, EU\n";
  expect(await toCsvText("t.csv", text)).toBe(text);
});

test("numbers are written with points and empty blanks, while categories keep their commas and dashes", async () => {
  expect(await toCsvText("t.csv", "x;pick\n1.234,50;1,5\n?;-\n-;1,5 or 2\n0,25;a\n")).toBe(
    'x,pick\n1234.50,"1,5"\n,-\n,"1,5 or 2"\n0.25,a\n',
  );
});

test("a cell's spelling follows from its whole column, and no row is lost or doubled on the way", async () => {
  const rows = Array.from({ length: 20_000 }, (_, row) => `${row},${row}\n`).join("");
  expect(await toCsvText("t.csv", `x,y\n${rows}-,-\n${rows}1,word\n`, { ignore: ["y"] })).toBe(
    `x,y\n${rows},-\n${rows}1,word\n`,
  );
});

test("cells listed as missing, and the target's gaps, are written as blanks", async () => {
  const options = { missing: ["-999"], target: "y" };
  expect(await toCsvText("t.csv", "x,z,y\n-999,?,?\n1,a,b\n", options)).toBe("x,z,y\n,?,\n1,a,b\n");
});

test("the output is Parquet or xlsx where that came in, and else CSV", () => {
  expect(["a.PARQUET", "a.xlsx", "a.arff.gz", "a"].map(outputNameFor)).toEqual([
    "data.parquet",
    "data.xlsx",
    "data.csv",
    "data.csv",
  ]);
});

test("apply writes the format that its output's ending names", async () => {
  const folder = scratch({ "in.csv": toCsv(plantedRecords()) });
  await evoprep(folder, "select in.csv --target outcome --evaluations 20 --check 0 --workers 1 --out job");
  const apply = (out) => evoprep(folder, `apply job/recipe.json in.csv --out ${out}`);
  for (const name of ["out.parquet", "out.xlsx"]) {
    await apply(name);
    expect(await toCsvText(name, readFileSync(join(folder, name)))).toBe(readText(folder, "job/data.csv"));
  }
  expect((await apply("out.arff")).stderr).toContain("End it in .csv, .parquet or .xlsx");
  expect(readdirSync(folder).sort()).toEqual(["in.csv", "job", "out.parquet", "out.xlsx"]);
});
