import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyToFile, loadModel, predictToFile, runTask } from "evoprep";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { mean } from "../../shared/core/numeric/arrays.ts";
import { randomIndex, randomStream } from "../../shared/core/numeric/random.ts";
import { formatCsv } from "../../shared/formats/csv-writing.ts";
import { CLI, evoprep, readRecords, readText, scratch } from "../support/files.js";
import { plantedRecords, toCsv } from "../support/tables.js";

const times = (count, make) => {
  const random = randomStream("predict");
  return Array.from({ length: count }, (_, row) => make(random, row));
};
const oneOf = (random, ...items) => items[randomIndex(random, items.length)];

/** A job on this table, and ways to use its result. Tables are records or text. */
async function trained(table, { task = "select", name: trainName, ...options } = {}) {
  const folder = scratch();
  let made = 0;
  const path = (name) => join(folder, `${made++}-${name}`);
  function saved(content, name = "t.csv") {
    const file = path(name);
    writeFileSync(file, Array.isArray(content) ? toCsv(content) : content);
    return file;
  }
  const [train, out] = [saved(table, trainName), path("job")];
  const usual = { select: { method: "none" }, gp: { terms: 3, evaluations: 300 } }[task];
  const { result } = await runTask(task, train, {
    target: "y",
    check: 0,
    workers: 1,
    out,
    ...usual,
    ...options,
    test: options.test && saved(options.test),
  });
  const using =
    (write) =>
    async (content, { name, ...given } = {}) => {
      const to = path("out.csv");
      const { unseen } = await write(out, saved(content, name), to, given);
      return Object.assign(readRecords(to), { unseen });
    };
  const predict = using(predictToFile);
  const predictions = async (...given) => (await predict(...given)).map(({ prediction }) => prediction);
  return { folder, train, out, result, saved, path, predict, predictions, apply: using(applyToFile) };
}

/** `y` is "yes" exactly where `x` is the first of these. */
const decidedBy = (...levels) =>
  times(90, (_, row) => ({ x: levels[row % levels.length], y: row % levels.length ? "no" : "yes" }));
const lineOf = (spell = String) =>
  times(90, (random) => 1000 + randomIndex(random, 8000)).map((x) => ({ x: spell(x), y: 2 * x }));
const close = (...values) => values.map((value) => expect.closeTo(value, 2));

describe.each(["select", "gp"])("a %s result reads new rows as training read its own", (task) => {
  const linear = { task, model: "linear" };

  test.each([
    ["a level called NA", ["NA", "EU"], "NA"],
    ["None among numbers", ["None", "1", "2", "3+"], "None"],
    ["booleans in another case", ["True", "False"], "TRUE"],
    ["booleans as numbers", ["True", "False"], "1"],
    ["a code that lost its leading zero", ["01010", "A2020"], "1010"],
    ["a level in another case", ["Oslo", "Bergen"], "OSLO"],
  ])("%s", async (_, levels, cell) => {
    const { predictions } = await trained(decidedBy(...levels), { task });
    expect(await predictions(`x\n${cell}\n`)).toEqual(["yes"]);
  });

  test("--missing is remembered", async () => {
    const { predictions } = await trained([...lineOf(), { x: -999, y: 10_000 }], {
      ...linear,
      missing: ["-999"],
    });
    const [listed, blank] = await predictions("x,id\n-999,1\n,2\n");
    expect(listed).toBe(blank);
    expect(Number(blank)).toBeGreaterThan(9000);
  });

  test("the decimal mark is remembered", async () => {
    const german = `x;y\n${lineOf()
      .map(({ x, y }) => `${x.toLocaleString("de-DE")};${y},0\n`)
      .join("")}`;
    const { predictions } = await trained(german, linear);
    expect((await predictions("x;id\n6.279;1\n")).map(Number)).toEqual(close(12_558));
  });

  test("names match in any case and order", async () => {
    const { predictions } = await trained(lineOf(), linear);
    expect((await predictions("other, X\na,1500\n")).map(Number)).toEqual(close(3000));
  });
});

describe("numbers", () => {
  const fractions = times(90, (random) => Math.round(900 * random()) / 100).map((x) => ({ x, y: 2 * x }));

  test("a decimal comma or a thousands mark is known by the separator and the column, even alone", async () => {
    const { predictions } = await trained(fractions, { model: "linear" });
    expect((await predictions("x;id\n1,234;a\n")).map(Number)).toEqual(close(2.468));
    expect((await predictions("x;id\n1.234;a\n")).map(Number)).toEqual(close(2.468));
    expect((await predictions("x\tid\n1,234\ta\n")).map(Number)).toEqual(close(2.468));
    const thousands = await trained(lineOf(), { model: "linear" });
    for (const text of ["x;id\n1.234;a\n", 'x,id\n"1,234",a\n'])
      expect((await thousands.predictions(text)).map(Number)).toEqual(close(2468));
  });

  test("a file whose mark is plainly not training's is refused where that matters, until the mark is named", async () => {
    const { predictions } = await trained(lineOf(), { model: "linear" });
    const text = "x\tid\n1,5\ta\n1,234\tb\n";
    await expect(predictions(text)).rejects.toThrow(/Line 3 .*"1,234".*--decimal/);
    expect((await predictions(text, { decimal: "," })).map(Number)).toEqual(close(3, 2.468));
    await expect(predictions("x\n1,5\n2,5\n")).rejects.toThrow("has 2 cells");
  });

  test("a last row of totals is refused, unless training had that level", async () => {
    await expect((await trained(lineOf())).predictions("id,x\na,1\nTotal,1\n")).rejects.toThrow(
      "row of totals",
    );
    expect(await (await trained(decidedBy("Total", "Partial"))).predictions("x\nTotal\n")).toEqual(["yes"]);
  });

  test("a word, another currency and a percentage with no sign are refused with their line", async () => {
    const { predictions } = await trained(
      times(60, (random, row) => ({ cost: `$${row}.50`, rate: `${row}%`, y: random() })),
    );
    await expect(predictions("cost,rate\n$1,5%\nten,5%\n")).rejects.toThrow(
      /Line 3 .*"ten" in column "cost"/,
    );
    await expect(predictions("cost,rate\n€1,5%\n")).rejects.toThrow("unit in training was $");
    await expect(predictions("cost,rate\n$1,45\n")).rejects.toThrow("Write it as 45%");
  });

  test.each([
    ["select", "cart"],
    ["select", "boosting"],
    ["gp", "cart"],
    ["pipeline", "forest"],
  ])("%s with %s tells apart values that 32 bits would merge", async (task, model) => {
    for (const first of [20240313, 30000001, 1.7e12]) {
      const rows = times(120, (_, row) => ({ x: first + (row % 4), y: row % 4 ? "no" : "yes" }));
      const { predictions } = await trained(rows, {
        task,
        model,
        ...(task === "pipeline" && { evaluations: 4 }),
      });
      expect(await predictions(rows.slice(0, 4))).toEqual(["yes", "no", "no", "no"]);
    }
  });

  test.each([
    { task: "gp" },
    { task: "gp", method: "paper", terms: 1, evaluations: 4000 },
    { model: "boosting" },
    { model: "linear" },
    { model: "forest" },
  ])("a prediction near 1.7e9 keeps its digits under %j", async (options) => {
    const rows = times(200, (_, row) => ({ x: row % 40, y: 1.7e9 + (row % 40) }));
    const { predictions } = await trained(rows, options);
    const errors = (await predictions(rows)).map((text, row) => Math.abs(text - rows[row].y));
    // A constant would be out by 10, and a 32-bit float has steps of 128 here.
    expect(mean(errors)).toBeLessThan(options.method === "paper" ? 4 : 1);
  });
});

describe("dates", () => {
  const year = (spell) =>
    times(200, (random) => new Date(Date.UTC(2024, 0, 1 + randomIndex(random, 360)))).map((date) => ({
      x: spell(date),
      y: date.getUTCMonth() < 6 ? "early" : "late",
    }));
  const [iso, dayFirst] = [
    (date) => date.toISOString().slice(0, 10),
    (date) => date.toLocaleDateString("en-GB", { timeZone: "UTC" }),
  ];

  test("decide a target on days that training never had", async () => {
    expect((await trained(year(iso), { check: 3 })).result.verdict.score).toBeGreaterThan(0.95);
  });

  test("take training's order, unless the file plainly has the other", async () => {
    const { predictions } = await trained(year(dayFirst));
    expect(await predictions("x\n02/11/2024\n")).toEqual(["late"]);
    const american = "x\n02/11/2024\n11/25/2024\n";
    await expect(predictions(american)).rejects.toThrow("--date-order");
    expect(await predictions(american, { dateOrder: "month-first" })).toEqual(["early", "late"]);
  });

  test("with no order from training, need one that the file shows or an option names", async () => {
    const { predictions } = await trained(year(iso));
    await expect(predictions("x\n02/11/2024\n")).rejects.toThrow(/could be swapped.*--date-order/);
    expect(await predictions(`x\n${"02/11/2024\n".repeat(9000)}25/01/2024\n`)).toEqual([
      ...Array(9000).fill("late"),
      "early",
    ]);
  });
});

describe("unseen levels", () => {
  test("are reported by share, and refused where most are, unless allowed", async () => {
    const { predict, apply } = await trained(decidedBy("a", "b"));
    expect((await predict("x\na\nb\nb\nnew\n")).unseen).toEqual([
      { column: "x", cells: 1, share: 0.25, example: "new" },
    ]);
    expect((await predict("x\nnew\n")).length).toBe(1);
    expect((await predict("x,id\n,1\na,2\n")).unseen).toMatchObject([{ share: 0.5, example: "" }]);
    const mostly = `x\na\n${"new\n".repeat(7)}`;
    for (const use of [predict, apply]) {
      await expect(use(mostly)).rejects.toThrow(/"x" has levels .* 87.5% .*--allow-unseen/);
      expect((await use(mostly, { allowUnseen: true })).map(({ x }) => x).at(-1)).toBe("new");
    }
  });

  test("two levels that differ only in case stay apart", async () => {
    const { predict } = await trained(decidedBy("Male", "male", "female"));
    const rows = await predict("x\nMale\nmale\nMALE\n");
    expect([rows[0].prediction, rows[1].prediction, rows.unseen[0].example]).toEqual(["yes", "no", "MALE"]);
  });
});

describe("a column that is not used blocks nothing, and keeps its text", () => {
  const table = decidedBy("a", "b").map((record, row) => ({ ...record, spare: row % 7, day: "2024-01-01" }));
  const options = { method: "anova", maxColumns: 1 };

  test.each([
    ["it is absent", "x\na\n"],
    [
      "it has words, or numbers in doubt",
      "x;spare;day\na;ten;01/02/03\na;784;\na;1.787;\na;2.787;\na;3.787;\n",
    ],
    ["its name repeats", "x,spare,spare\na,1,2\n"],
    ["it is called prediction", "x,prediction\na,old\n"],
    ["it ends in Total", "note,x\nfirst,a\nTotal,a\n"],
    ["it is nested", '[{"x": "a", "tags": [1, {"b": 2}]}]', "t.json"],
    [
      "it is a Parquet list",
      Buffer.from(
        parquetWriteBuffer({
          columnData: [
            { name: "tags", data: [[1, 2]] },
            { name: "x", data: ["a"] },
          ],
          schema: [
            { name: "root", num_children: 2 },
            { name: "tags", repetition_type: "OPTIONAL", num_children: 1, converted_type: "LIST" },
            { name: "list", repetition_type: "REPEATED", num_children: 1 },
            { name: "element", repetition_type: "OPTIONAL", type: "INT32" },
            { name: "x", repetition_type: "OPTIONAL", type: "BYTE_ARRAY", converted_type: "UTF8" },
          ],
        }),
      ),
      "t.parquet",
    ],
  ])("when %s", async (_, content, name) => {
    const { predictions, apply } = await trained(table, options);
    expect(new Set(await predictions(content, { name }))).toEqual(new Set(["yes"]));
    expect((await apply(content, { name }))[0].x).toBe("a");
  });

  test("in the output", async () => {
    const { predict, apply } = await trained(table, options);
    expect((await predict("X,country,prediction\nA,NA,1.50\n"))[0]).toMatchObject({
      X: "A",
      country: "NA",
      "prediction (input)": "1.50",
    });
    expect((await apply("X,country\nA,NA\n"))[0]).toEqual({ x: "a", country: "NA" });
  });
});

test("a target's classes keep their spelling, and --positive takes any", async () => {
  for (const [first, second] of [
    ["NA", "EU"],
    ["01", "02"],
  ]) {
    const rows = decidedBy("a", "b").map(({ x }) => ({ x, y: x === "a" ? first : second }));
    const { apply, train } = await trained(rows, { task: "pipeline", evaluations: 4, categorical: ["y"] });
    expect((await apply(rows.slice(0, 1), { predict: true, train }))[0]).toMatchObject({
      y: first,
      prediction: first,
    });
  }
  const flags = decidedBy("a", "b", "c").map(({ x }) => ({ x, y: x === "a" ? "0.0" : "1.0" }));
  expect((await trained(flags, { positive: "1.0" })).result.table.positiveClass).toBe("1");
});

test("training's sheet is read where a workbook has it, and a table with no header needs none later", async () => {
  const book = (sheets) =>
    writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();
  const rows = [["x", "y"], ...decidedBy("a", "b").map(Object.values)];
  const { predictions } = await trained(await book({ mine: rows }), { name: "t.xlsx" });
  expect(await predictions(await book({ other: rows, mine: [["x"], ["b"]] }), { name: "t.xlsx" })).toEqual([
    "no",
  ]);
  const bare = await trained(formatCsv(rows.slice(1)), { header: 0, target: "column2" });
  expect(await bare.predictions("b\na\n")).toEqual(["no", "yes"]);
});

test("a text is set aside, and with --use gives its words", async () => {
  const rows = times(120, (random, row) => ({
    noise: random(),
    note: `order ${row} was ${row % 2 ? "late" : "fine"}`,
    y: row % 2 ? "bad" : "good",
  }));
  const aside = await trained(rows);
  expect(readText(aside.out, "recipe.json")).not.toContain("order");
  for (const task of ["select", "gp", "pipeline"]) {
    const { predictions } = await trained(rows, {
      task,
      use: ["note"],
      ...(task === "pipeline" && { evaluations: 4 }),
    });
    expect(await predictions("noise,note\n0.5,LATE again\n0.5,all fine\n")).toEqual(["bad", "good"]);
  }
});

describe.each(["select", "sample", "weight", "pipeline", "gp"])("%s", (task) => {
  const records = (seed) =>
    plantedRecords({ rows: 200, seed }).map(({ outcome, ...record }) => ({ ...record, y: outcome }));
  const options = {
    task,
    model: "forest",
    modelOptions: { trees: 10 },
    metric: "accuracy",
    evaluations: 16,
    runs: 1,
    ...(task === "select" && { method: "votes" }),
  };

  test("ships what its verdict scored, and needs no training table", async () => {
    const test = records(1).map((record) => ({ ...record, colour: record.colour.toUpperCase() }));
    const { result, predict, train } = await trained(records(0), { ...options, test });
    rmSync(train);
    expect(mean((await predict(test)).map(({ y, prediction }) => +(y === prediction)))).toBe(
      result.verdict.score,
    );
    expect(result.model.holdsRows).toBe(false);
  });

  test.runIf(task !== "gp")(
    "--train gives the stored model on the same rows, and follows other rows",
    async () => {
      const { predict, predictions, train, saved } = await trained(records(0), options);
      expect(await predict(records(1), { train })).toEqual(await predict(records(1)));
      const renamed = saved(
        records(0).map((record) => ({ ...record, y: record.y === "class0" ? "class1" : "class0" })),
      );
      const [stored, flipped] = [
        await predictions(records(1)),
        await predictions(records(1), { train: renamed }),
      ];
      expect(mean(stored.map((label, row) => +(label === flipped[row])))).toBeLessThan(0.25);
    },
  );
});

test("a linear model's coefficients are in the columns' own units", async () => {
  const rows = times(400, (random) => ({ x: 100 * random(), shop: oneOf(random, "a", "b"), luck: random() }));
  const linear = await trained(
    rows.map(({ x, shop }) => ({ x, shop, y: 3 * x + 5 + (shop === "a" ? 1 : -1) })),
    { model: "linear" },
  );
  const [{ intercept, columns }] = linear.result.model.coefficients;
  expect({
    intercept,
    ...Object.fromEntries(columns.map(({ name, coefficient }) => [name, coefficient])),
  }).toEqual({
    intercept: expect.closeTo(5),
    x: expect.closeTo(3),
    "shop=a": expect.closeTo(1),
    "shop=b": expect.closeTo(-1),
  });
  expect(readText(linear.out, "report.html")).toContain("coefficients");
  const logistic = await trained(
    rows.map(({ x, luck }) => ({ x, y: 100 * luck < x ? "yes" : "no" })),
    { model: "logistic" },
  );
  const [odds] = logistic.result.model.coefficients;
  const [{ probability_yes }] = await logistic.predict("x\n70\n");
  expect(odds.class).toBe("yes");
  expect(1 / (1 + Math.exp(-odds.intercept - 70 * odds.columns[0].coefficient))).toBeCloseTo(
    Number(probability_yes),
    9,
  );
});

test("a plug-in's model predicts once the plug-in is loaded, and a job whose model fails keeps its other results", async () => {
  const plugin = join(
    scratch({
      "plugin.js": `
      const prepare = ({ validation }) => () => ({ values: new Float64Array(validation.rows).fill(7), probabilities: new Float64Array() });
      const plain = { problems: ["regression"], parameters: {}, prepare };
      export const learners = { seven: plain, brittle: { ...plain, keep: { fit() { throw new Error("no room"); } } } };`,
    }),
    "plugin.js",
  );
  const { folder, out, train } = await trained(lineOf(), { model: "seven", plugins: [plugin] });
  const words = ["predict", out, train, "--out", "seven.csv"];
  expect((await evoprep(folder, words)).stderr).toContain("Load it with --plugin");
  await evoprep(folder, [...words, "--plugin", plugin]);
  expect(readRecords(folder, "seven.csv")[0].prediction).toBe("7");

  const failed = await trained(lineOf(), { model: "brittle", plugins: [plugin] });
  expect(failed.result).toMatchObject({
    modelFailure: "no room",
    files: expect.not.arrayContaining(["model.bin"]),
  });
  expect(readRecords(failed.out, "data.csv")).toHaveLength(90);
  expect(readText(failed.out, "report.html")).toContain("There is no model.bin");
});

test("the result says when model.bin holds the training rows", async () => {
  const { result, out } = await trained(decidedBy("a", "b"), { model: "knn" });
  expect(result.model.holdsRows).toBe(true);
  expect(readText(out, "report.html")).toContain("model.bin holds them");
});

test("a model that is cut short, or has any part overwritten, is refused", async () => {
  const { out, saved } = await trained(lineOf(), { model: "forest" });
  const bytes = readFileSync(join(out, "model.bin"));
  for (const share of [0, 0.3, 0.6, 0.99]) {
    const at = Math.floor(share * bytes.length);
    for (const broken of [
      bytes.subarray(0, at),
      Buffer.from(bytes).fill(1, at, Math.min(bytes.length, at + 4000)),
    ])
      await expect(loadModel(saved(broken, "model.bin"))).rejects.toThrow("damaged");
  }
});

test("the command reads standard input, names unseen levels, and leaves nothing when it refuses", async () => {
  const { folder, out } = await trained(decidedBy("a", "b"));
  const piped = (input, name) =>
    spawnSync(process.execPath, [CLI, "predict", out, "-", "--out", name], {
      cwd: folder,
      input,
      encoding: "utf8",
    });
  expect(piped('[{"x": "a"}, {"x": "new"}, {"x": "b"}]', "a.csv").stderr).toMatch(
    /"x" has levels .*"new", in 33.3%/,
  );
  expect(readText(folder, "a.csv")).toMatch(/^x,prediction,probability_no,probability_yes\na,yes,/);
  expect(piped(`x\n${"new\n".repeat(9)}`, "b.csv").status).toBe(1);
  expect(existsSync(join(folder, "b.csv"))).toBe(false);
});
