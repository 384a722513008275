import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readCsv } from "../../shared/formats/csv.ts";
import { formatCsv } from "../../shared/formats/csv-writing.ts";
import { plainSpelling } from "../../shared/formats/numbers.ts";
import { readTable } from "../../shared/formats/read-table.ts";
import { sourceOf, tableOf } from "../support/tables.js";
import { columnsOf, read } from "./support.js";

const CLEAN = "size,town,y\n1.5,Köln,a\n,Oslo,b\n-1200.25,,a\n";

test("numbers, categories and blanks are told apart", async () => {
  expect(await tableOf(CLEAN)).toEqual({
    rows: 3,
    columns: [
      { name: "size", type: "number", values: Float64Array.of(1.5, Number.NaN, -1200.25) },
      { name: "town", type: "category", levels: ["Köln", "Oslo"], codes: Int32Array.of(0, 1, -1) },
      { name: "y", type: "category", levels: ["a", "b"], codes: Int32Array.of(0, 1, 0) },
    ],
  });
});

describe("reads as the clean file does", () => {
  test.each([
    ["a byte-order mark", `\uFEFF${CLEAN}`],
    ["Windows line endings", CLEAN.replaceAll("\n", "\r\n")],
    ["old Mac line endings", CLEAN.replaceAll("\n", "\r")],
    ["mixed line endings", CLEAN.replace("\n", "\r\n")],
    ["no last line ending", CLEAN.trimEnd()],
    ["tabs", CLEAN.replaceAll(",", "\t")],
    ["semicolons and decimal commas", CLEAN.replaceAll(",", ";").replaceAll(".", ",")],
    ["grouped thousands", CLEAN.replace("-1200.25", '"-1,200.25"')],
    ["every cell quoted", CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll("\n", "\r\n")],
    ["stray spaces", CLEAN.replaceAll(",", " , ")],
    ["spaces before quotes", CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll(",", ", ")],
    ["a row of group names", `Measures,,\n${CLEAN}`],
    ["Excel's separator line", `sep=;\n${CLEAN.replaceAll(",", ";")}`],
    [
      "a title above semicolons and decimal commas",
      `Survey\n\n${CLEAN.replaceAll(",", ";").replaceAll(".", ",")}`,
    ],
    ["thousands points", CLEAN.replaceAll(",", ";").replaceAll(".", ",").replace("1200", "1.200")],
    ["accents as separate characters", CLEAN.normalize("NFD")],
    ["blank rows", `\n${CLEAN.replace("b\n", "b\n,,\n\n")}\n`],
    ["a title", `Survey results,,\n\n${CLEAN}`],
    ["separators that end each line", CLEAN.replaceAll("\n", ",\n")],
    ["NA for a missing number", CLEAN.replace("\n,", "\nNA,")],
    ["pandas' index", ",size,town,y\n0,1.5,Köln,a\n1,,Oslo,b\n2,-1200.25,,a\n"],
    ["R's row names", 'size,town,y\n"1",1.5,Köln,a\n"2",,Oslo,b\n"3",-1200.25,,a\n'],
  ])("with %s", async (_, text) => {
    expect(await tableOf(text)).toEqual(await tableOf(CLEAN));
  });
});

test("a category that reads like a missing value stays a category", async () => {
  expect((await tableOf("region,y\nNA,1\nEU,2\nNone,3\n")).columns[0].levels).toEqual(["NA", "EU", "None"]);
});

test("codes keep their leading zeros and long digits apart", async () => {
  const { columns } = await tableOf("code,y\n007,1\n7,1\n12345678901234567890,1\n12345678901234567891,1\n", {
    categorical: ["code"],
  });
  expect(columns[0].levels).toHaveLength(4);
});

describe("refuses", () => {
  test.each([
    ["an empty file", "\n\n", /is empty/],
    ["a header alone", "a,b\n", /header but no rows/],
    ["a short row", 'a,b,c\n"two\nlines",2,3\n\n1,2\n4,5,6\n', /Line 5 .* has 2 cells, but the header has 3/],
    ["a long row", "a,b\n1,2\n1,2,3\n4,5\n", /Line 3 .* has 3 cells/],
    ["a row twice as long", "a,b\n1,2\nw,x,y,z\n4,5\n", /Line 3 .* has 4 cells/],
    ["an open quote", 'a,b\n1,2\n3,"4\n5,6\n', /Line 3 .* quoted cell/],
    ["a repeated name", "a,b,a\n1,2,3\n", /two columns "a"/],
    ["a missing header", "5.1,3.5\n4.9,3\n", /--header 0/],
    ["a missing header above labels", "5.1,3.5,iris\n4.9,3,rose\n", /Line 1 .*--header 0/],
    ["a row of totals", "item,n\npen,1\nink,2\nTotal,3\n", /Line 4 .*totals/],
    ["a separator in doubt", "a;b, c, d\n1;2,5,x\n3;4,5,y\n", /--separator/],
    [
      "decimal commas that start after the first rows",
      `a;b\n${"1;x\n".repeat(200)}2,5;y\n`,
      /Line 202 .*--decimal/,
    ],
    ["a word among numbers", "a,b\n1,x\n2,x\n3,x\n1O,x\n", /Line 5 .* "1O" in column "a", among numbers/],
    ["an infinite number", "a,b\n1,x\n2,x\n3,x\ninf,x\n", /Line 5 .* "inf"/],
    ["a comma that could be either mark", "a;b\n1,234;x\n12;y\n", /Line 2 .*--decimal/],
  ])("%s", async (_, text, message) => {
    await expect(tableOf(text)).rejects.toThrow(message);
  });

  test("bytes that are not the stated encoding, rather than garble them", async () => {
    const source = sourceOf(Buffer.from(CLEAN, "latin1"));
    await expect(readTable(source)).rejects.toThrow(/^Line \d+ of .* --encoding/);
    const late = sourceOf(Buffer.from(`a\n${"x\n".repeat(99)}é\n`, "latin1"), { chunkSize: 16 });
    await expect(readTable(late)).rejects.toThrow("Line 101 of");
    expect((await readTable(source, { encoding: "latin1" })).table).toMatchObject(await tableOf(CLEAN));
  });
});

test.each([
  ["windows-1252", Buffer.from("price\n\x80 a\x92s\n", "latin1")],
  ["utf-16", Buffer.from("\uFEFFprice\n€ a’s\n", "utf16le")],
])("%s is decoded when it is named", async (encoding, bytes) => {
  expect(await columnsOf("t.csv", bytes, { encoding })).toEqual({ price: ["€ a’s"] });
});

test("a gzipped file reads as the plain one does, unless it is cut short", async () => {
  const packed = gzipSync(CLEAN.replaceAll(",", "\t"));
  expect((await read("t.TSV.GZ", packed)).table).toMatchObject(await tableOf(CLEAN));
  await expect(read("t.tsv.gz", packed.subarray(0, -6))).rejects.toThrow("is damaged, or is not gzip");
});

test("numbers make a header when they are a series, or when the option says so", async () => {
  expect(await columnsOf("t.csv", "2023,2024\n5,7\n")).toEqual({ 2023: [5], 2024: [7] });
  expect(await columnsOf("t.csv", "9,4\n5,7\n", { header: 1 })).toEqual({ 9: [5], 4: [7] });
  expect(await columnsOf("t.csv", "9,4\n5,7\n", { header: 0 })).toEqual({ column1: [9, 5], column2: [4, 7] });
});

test("a header longer than the first batch of text is read with its separator", async () => {
  const names = Array.from({ length: 12_000 }, (_, column) => `gene ${column}`);
  const { rows, columns } = await tableOf(
    `${names.join(";")}\n${`${names.map(() => "0,5").join(";")}\n`.repeat(4)}`,
  );
  expect([rows, columns.length, columns.at(-1).values[3]]).toEqual([4, 12_000, 0.5]);
});

test("a fault far into a file is placed on its line", async () => {
  await expect(tableOf(`a,b\n${'1,"x\r\ny"\r\n'.repeat(50_000)}2\n`)).rejects.toThrow("Line 100002 ");
});

test("scanning numbers in place finds the cells that the parser finds", async () => {
  const cell = fc.oneof(
    fc.string({ unit: fc.constantFrom(..."0123456789.,-e a"), maxLength: 25, size: "max" }),
    fc.double({ min: -99, max: 99, noNaN: true }).map(String),
    fc.constantFrom('"a;b"', '"1.5"', '""', '"a""b"', '"a\nb"', 'a"b'),
  );
  const rowsOf = async (text, options, mark) => {
    const rows = [];
    for await (const batch of readCsv(sourceOf(text), options, mark)) rows.push(...batch.rows);
    return rows;
  };
  const style = [fc.constantFrom("\n", "\r\n", "\r"), fc.constantFrom(".", ",")];
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(cell), { minLength: 3 }), ...style, async (rows, newline, mark) => {
      // The last line is long enough to make a batch of those before it.
      const text = [
        ...rows.map((cells) => cells.join(";").replaceAll("\n", newline)),
        "x".repeat(70_000),
      ].join(newline);
      const toValue = (found) =>
        typeof found === "string" && plainSpelling(found, mark)
          ? Number(plainSpelling(found, mark)) + 0
          : found;
      const [scanned, parsed] = [
        await rowsOf(text, { separator: ";" }, { mark }),
        await rowsOf(text, { separator: ";" }),
      ];
      expect(scanned.map((cells) => cells.map(toValue))).toEqual(parsed.map((cells) => cells.map(toValue)));
    }),
    { numRuns: 200 },
  );
});

test("a long file keeps its blanks, listed numbers and mixed categories", async () => {
  const text = `x;y\r\n${"1,5;1,10\r\n;a\r\n-99,5;b\r\n".repeat(9000)}`;
  const { x, y } = await columnsOf("t.csv", text, { missing: ["-99,5"] });
  expect([x.length, x.slice(0, 3), y.slice(0, 3)]).toEqual([27_000, [1.5, null, null], ["1,10", "a", "b"]]);
});

test("any cells survive being written and read, however the bytes arrive", async () => {
  const cell = fc.string({ unit: fc.constantFrom("a", "é", "😀", ",", '"', "\n", "\r\n", " ", "=") });
  const filler = Array(3000).fill(["x".repeat(90), "y"]);
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(cell, cell), { minLength: 1 }),
      fc.integer({ min: 500, max: 900 }),
      async (some, chunkSize) => {
        const rows = [...filler, ...Array(20).fill(some).flat()];
        const seen = [];
        for await (const batch of readCsv(sourceOf(formatCsv(rows).slice(0, -1), { chunkSize }), {}))
          seen.push(...batch.rows);
        expect(JSON.stringify(seen.slice(filler.length))).toBe(JSON.stringify(rows.slice(filler.length)));
      },
    ),
    { numRuns: 30 },
  );
});

test.each([
  ["little", (bytes) => bytes],
  ["big", (bytes) => bytes.swap16()],
])("UTF-16 with a %s-endian byte-order mark needs no option", async (_, turn) => {
  const bytes = turn(Buffer.from("\uFEFFprice\tcount\r\n€ a’s\t2\r\n", "utf16le"));
  expect(await columnsOf("t.txt", bytes)).toEqual({ price: ["€ a’s"], count: [2] });
});
