import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { readSheet } from "read-excel-file/node";
import { expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { formatCsv } from "../../shared/formats/csv-writing.ts";
import { columnsOf, convert, read, toCsvText } from "./support.js";

const workbook = (sheets) =>
  writeWorkbook(
    Object.entries(sheets).map(([sheet, data]) => ({ sheet, data, dateFormat: "yyyy-mm-dd hh:mm:ss" })),
  ).toBuffer();

const ROWS = [
  ["size", "zip", "mixed", "paid", "when"],
  [1.5, "007", 12, true, new Date("2024-02-29T00:00:00Z")],
  [null, "12", "13", false, new Date("2021-03-04T05:01:01Z")],
  [1e17, " a ", "x", null, { type: Number, value: 9.5 / 24, format: "hh:mm:ss" }],
];

test("a table under a title reads as its CSV does", async () => {
  const file = await workbook({
    data: [["Survey"], [], ["size", "town"], [1.25, "Köln"], [], ["2,5", "Oslo"]],
  });
  expect(await columnsOf("t.xlsx", file)).toEqual({ size: [1.25, 2.5], town: ["Köln", "Oslo"] });
});

test("the fullest sheet is read, with a note, unless --sheet names another", async () => {
  const file = await workbook({ notes: [["about"], ["us"]], data: ROWS });
  expect((await read("t.xlsx", file)).notes[0]).toBe(
    'Sheet "data" was read, as the fullest. Use --sheet for "notes".',
  );
  expect(await columnsOf("t.xlsx", file, { sheet: "notes" })).toEqual({ about: ["us"] });
  await expect(read("t.xlsx", file, { sheet: "dat" })).rejects.toThrow('Did you mean "data"?');
});

test("dates are spelt in ISO order, to the second that was typed", async () => {
  const seconds = Array.from({ length: 50 }, (_, second) => `2021-03-04 05:06:${second + 10}`);
  const file = await workbook({ data: [["when"], ...seconds.map((text) => [new Date(`${text}Z`)])] });
  expect(await toCsvText("t.xlsx", file)).toBe(`when\n${seconds.join("\n")}\n`);
});

test("xlsx to xlsx keeps each cell's type and value", async () => {
  const file = await workbook({ data: ROWS });
  const copy = await convert("t.xlsx", file, { format: "xlsx" });
  expect(await readSheet(copy, { trim: false })).toEqual(await readSheet(file, { trim: false }));
});

test("a time of day has no date in a CSV, and a large float does not pass for an integer", async () => {
  expect(await toCsvText("t.xlsx", await workbook({ data: ROWS }))).toMatch(/\n1e\+17, a ,x,,09:30:00\n$/);
});

test("text stays text, whatever it looks like", async () => {
  const texts = [
    "=1+1",
    "@SUM(A1)",
    "007",
    "12",
    "12345678901234567890",
    "constructor",
    "a\r\n\x01_x0041_<b>",
  ];
  const csv = formatCsv([["=text", "n"], ...texts.map((text) => [text, "1.5"])]);
  const file = await convert("t.csv", csv, { format: "xlsx" });
  expect(await readSheet(file)).toEqual([["=text", "n"], ...texts.map((text) => [text, 1.5])]);
  expect(strFromU8(unzipSync(file)["xl/worksheets/sheet1.xml"])).not.toContain("<f>");
  expect(await toCsvText("t.xlsx", file)).toBe(csv);
});

test("a fault is placed on its row", async () => {
  const file = await workbook({ data: [["x", "y"], [1, 1], [], [2, 1], [3, 1], ["1O", 1]] });
  await expect(read("t.xlsx", file)).rejects.toThrow('Row 6 of "t.xlsx" has "1O"');
});

test("other files are refused", async () => {
  await expect(read("t.xlsx", "a,b\n1,2\n")).rejects.toThrow("is damaged, or is not an xlsx workbook");
  await expect(read("t.xls", "")).rejects.toThrow("save it as CSV, xlsx or Parquet");
});

/** The workbook with one of its parts edited. */
function edited(file, part, from, to) {
  const files = unzipSync(file);
  const xml = strFromU8(files[part]);
  expect(xml).toMatch(from);
  return zipSync({ ...files, [part]: strToU8(xml.replace(from, to)) });
}

test("a hidden sheet is read only if it is named", async () => {
  const both = await workbook({ data: [["a"], [1]], lookup: ROWS });
  const file = edited(both, "xl/workbook.xml", 'name="lookup"', '$& state="veryHidden"');
  expect(await columnsOf("t.xlsx", file)).toEqual({ a: [1] });
  expect(await columnsOf("t.xlsx", file, { sheet: "lookup" })).toHaveProperty("size");
});

test("merged cells are filled, but a merged title does not become the header", async () => {
  const file = await workbook({
    data: [
      [{ value: "Survey", columnSpan: 3 }, null, null],
      ["group", "low", "high"],
      [{ value: "a", rowSpan: 2 }, 1, 2],
      [null, { value: 3, columnSpan: 2 }, null],
      ["b", 4, 5],
    ],
  });
  expect(await columnsOf("t.xlsx", file)).toEqual({
    group: ["a", "a", "b"],
    low: [1, 3, 4],
    high: [2, 3, 5],
  });
});

test.each([
  ["0", "2024-03-13"],
  ["1", "2028-03-14"],
  ["true", "2028-03-14"],
])("with date1904=%s, times and durations stay, and the day is %s", async (flag, day) => {
  const cells = [
    [45364, "yyyy-mm-dd"],
    [0.375, "h:mm"],
    [1.5, "[h]:mm:ss"],
  ].map(([value, format]) => ({ value, format, type: Number }));
  const plain = await workbook({ data: [["day", "time", "took"], cells] });
  const file = edited(
    plain,
    "xl/workbook.xml",
    /(<workbookPr[^>]*>)?(<bookViews|<sheets)/,
    `<workbookPr date1904="${flag}"/>$2`,
  );
  expect(await toCsvText("t.xlsx", file)).toBe(`day,time,took\n${day},09:00:00,36:00:00\n`);
  const copy = await convert("t.xlsx", file, { format: "xlsx" });
  expect(await columnsOf("t.xlsx", copy)).toMatchObject({ time: [9], took: [36] });
});
