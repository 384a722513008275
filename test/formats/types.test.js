import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { kindOf } from "../../shared/core/table/schema.ts";
import { formatCsv } from "../../shared/formats/csv-writing.ts";
import { instantText } from "../../shared/formats/instants.ts";
import { readTable } from "../../shared/formats/read-table.ts";
import { SAVED_AS } from "../support/formats.js";
import { sourceOf } from "../support/tables.js";
import { columnsOf, read } from "./support.js";

const tableWith = (cells) => formatCsv([["x", "row"], ...cells.map((cell, row) => [cell, `r${row}`])]);
const columnFor = async (cells, options) => (await read("t.csv", tableWith(cells), options)).table.columns[0];
const typeOf = async (cells, options) => kindOf(await columnFor(cells, options));
const instantsIn = async (cells, options) =>
  Array.from((await columnFor(cells, options)).values, instantText);

test.each([
  ["2024-03-13", "2024-03-13"],
  ["2024/3/13", "2024-03-13"],
  ["20240313", "2024-03-13"],
  ["2024-03", "2024-03-01"],
  ["13/03/2024", "2024-03-13"],
  ["3/13/24", "2024-03-13"],
  ["13.03.99", "1999-03-13"],
  ["13-Mar-24", "2024-03-13"],
  ["13MAR2024", "2024-03-13"],
  ["March 13th, 2024", "2024-03-13"],
  ["Sept 2024", "2024-09-01"],
  ["Wed, 13 Mar 2024 17:05:09 GMT", "2024-03-13T17:05:09"],
  ["2024-03-13T17:05:09.25Z", "2024-03-13T17:05:09.250"],
  ["2024-03-13 00:30+02:00", "2024-03-12T22:30:00"],
  ["20240313T170509Z", "2024-03-13T17:05:09"],
  ["20240313170509", "2024-03-13T17:05:09"],
  ["3/13/2024 12:05 AM", "2024-03-13T00:05:00"],
  ["3/13/2024 5:05:09 pm", "2024-03-13T17:05:09"],
])("%s is the instant %s", async (cell, instant) => {
  expect(await instantsIn([cell, cell])).toEqual([instant, instant]);
});

test.each([["2023-02-29"], ["1.2.10"], ["Mar 13"], ["2011-12", "2012-13"], ["13/13/2024"], ["Marble 2024"]])(
  "%s is no date",
  async (...cells) => {
    expect(await typeOf(cells)).toBe("category");
  },
);

test("numbers are dates only if all of them spell days, and never in the target", async () => {
  expect(await typeOf(["20240313", "20241340"])).toBe("number");
  expect(await typeOf(["20240313", "20240314"], { target: "x" })).toBe("number");
});

test("any date of a column, or another column, settles the order of day and month; else the option must", async () => {
  const swappable = Array(9000).fill("01/02/2024");
  expect((await instantsIn([...swappable, "02/25/2024"]))[0]).toBe("2024-01-02");
  expect((await instantsIn([...swappable, "25/02/2024"]))[0]).toBe("2024-02-01");
  expect((await columnsOf("t.csv", "x,y\n01/02/1970,25/02/1970\n")).x).toEqual([31]);
  await expect(columnFor(swappable)).rejects.toThrow(/Line 2 .*could be swapped.*--date-order/);
  await expect(columnFor(["25/02/2024", "02/25/2024", "01/02/2024"])).rejects.toThrow("--date-order");
  expect((await instantsIn(swappable, { dateOrder: "month-first" }))[0]).toBe("2024-01-02");
  expect(await typeOf(swappable, { ignore: ["X"] })).toBe("category");
});

test("dates may start late and have blanks, but a word among them is refused", async () => {
  const cells = [...Array(20_000).fill(""), "NA", ...Array(30).fill("1970-01-03")];
  expect((await columnsOf("t.csv", tableWith(cells))).x.slice(19_999, 20_002)).toEqual([null, null, 2]);
  await expect(columnFor([...cells, "soon"])).rejects.toThrow(/"soon" .* among dates.*--missing "soon"/);
});

test.each([
  [["$3,188.44", "-$5", "($7.50)", "$1,234", "9"], [3188.44, -5, -7.5, 1234, 9], "$"],
  [["1.234,50 €", "0,99€", "12 €"], [1234.5, 0.99, 12], "€"],
  [["89.7%", "5 %", "0"], [0.897, 0.05, 0], "%"],
  [["9:30", "36:15:00", "1:30 PM"], [9.5, 36.25, 13.5], "hours"],
])("%j are numbers, in CSV and as Parquet's text", async (cells, values, unit) => {
  expect(await columnFor(cells)).toMatchObject({ type: "number", values: Float64Array.from(values), unit });
  const own = cells.filter((cell) => Number.isNaN(Number(cell)));
  expect((await columnsOf("t.parquet", SAVED_AS["in.parquet"](own.map((x) => ({ x }))))).x).toEqual(
    values.slice(0, own.length),
  );
});

test.each([[["5%", "7"]], [["0%", "5%", "7"]], [["0:00", "9:30", "7"]]])(
  "the bare number in %j could mean two things, so they are categories",
  async (cells) => {
    expect((await columnFor(cells)).levels).toEqual(cells);
  },
);

test("booleans in any case are one type, with NA as a blank", async () => {
  expect(await columnFor(["TRUE", "false", "True", "NA", "FALSE"])).toMatchObject({
    kind: "boolean",
    levels: ["TRUE", "false"],
    codes: Int32Array.of(0, 1, 0, -1, 1),
  });
});

test("sentences are text, and ids are not", async () => {
  const rows = [...Array(40).keys()];
  expect(await typeOf(rows.map((row) => `order ${row} came late`))).toBe("text");
  expect(await typeOf(rows.map((row) => `A${row}`))).toBe("category");
});

describe("more ordinary files read as CSV does", () => {
  const CLEAN = "age,town,income\n47,New York,3599.3\n9,Oslo,\n64,Köln,27.78\n";
  const records = [
    { age: 47, town: "New York", income: 3599.3 },
    { age: 9, town: "Oslo" },
    { age: 64, town: "Köln", income: 27.78 },
  ];

  test.each([
    ["t.json", JSON.stringify(records)],
    ["t.json", `\n${JSON.stringify(records, null, 2)}\n`],
    ["t.dat", 'age town income\n47 "New York" 3599.3\n9 Oslo NA\n64   Köln 27.78\n'],
    ["t.txt", '"age" "town" "income"\n"1" 47 "New York" 3599.3\n"2" 9 "Oslo" NA\n"3" 64 "Köln" 27.78\n'],
    ["t.txt", " age  town       income\n  47  New York  3599.30\n   9  Oslo\n  64  Köln        27.78\n"],
    [
      "t.zip",
      zipSync({
        "a/t.csv": Buffer.from(CLEAN),
        "README.txt": Buffer.from("Hello"),
        "__MACOSX/a/._t.csv": Buffer.from("x"),
      }),
    ],
    ["t.ZIP", zipSync({ "t.json": [Buffer.from(JSON.stringify(records)), { level: 0 }] })],
  ])("%s, case %#", async (name, content) => {
    expect(await columnsOf(name, content)).toEqual(await columnsOf("t.csv", CLEAN));
  });

  test("a JSON array, wherever its pieces are cut", async () => {
    const awkward = [
      { a: 'x"]},{', b: 1 },
      { a: "\\", b: 2 },
      { a: "é", b: 3 },
    ];
    for (const chunkSize of [1, 2, 3, 7]) {
      const { table } = await readTable(
        sourceOf(JSON.stringify(awkward, null, 1), { name: "t.json", chunkSize }),
      );
      expect(table.columns[0].levels).toEqual(awkward.map(({ a }) => a));
    }
  });

  test.each(["t.svm", "t.svmlight"])("%s in a zip, beside a read-me", async (name) => {
    const file = zipSync({ [name]: Buffer.from("1 1:5\n"), "README.txt": Buffer.from("Hello") });
    expect(await columnsOf("t.zip", file)).toEqual({ feature1: [5], target: [1] });
  });

  test("a zip of two tables, one that is cut short and one that swells are refused", async () => {
    const [one, two] = [{ "a.csv": Buffer.from(CLEAN) }, { "b.csv": Buffer.from(CLEAN) }];
    await expect(read("t.zip", zipSync({ ...one, ...two }))).rejects.toThrow(
      /"a.csv", "b.csv", and not one table/,
    );
    await expect(read("t.zip", zipSync(one).subarray(0, 40))).rejects.toThrow("damaged");
    await expect(read("t.zip", zipSync({ "a.parquet": new Uint8Array(40e6) }))).rejects.toThrow(
      "unpacked bytes",
    );
  });
});
