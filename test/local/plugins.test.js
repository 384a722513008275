import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { optimizers } from "../../examples/plugins/random-search.js";
import { objectives } from "../../examples/plugins/size-aware.js";
import { checkOptimizer, EvoSampling, runTask, usePlugins } from "../../shared/index.ts";
import { CLI, evoprep, ROOT, readJson, readRecords, scratch } from "../support/files.js";
import { keptNames } from "../support/jobs.js";
import { noiseRecords, plantedRecords, toCsv } from "../support/tables.js";

const EXAMPLES = ["random-search.js", "size-aware.js"].map((name) => join(ROOT, "examples/plugins", name));
const TABLE = toCsv(plantedRecords());
const OPTIONS = { target: "outcome", preset: "paper", runs: 1, evaluations: 30, workers: 1 };
const FLAGS =
  "select in.csv --target outcome --preset paper --runs 1 --evaluations 30 --plugin mine.js --out out";

/** A learner that predicts the first class, after doing `first`. */
const learnerThat = (first) => `
  import { existsSync, rmSync } from "node:fs";
  export const learners = { mine: { problems: ["classification"], parameters: {}, prepare: ({ validation }) => () => {
    ${first}
    return { values: new Float64Array(validation.rows), probabilities: new Float64Array() };
  } } };`;

function runWith(files, task, options) {
  const folder = scratch({ "in.csv": TABLE, ...files });
  const plugins = "mine.js" in files ? [join(folder, "mine.js")] : EXAMPLES;
  return runTask(task, join(folder, "in.csv"), { ...OPTIONS, plugins, out: join(folder, "out"), ...options });
}

test("the examples give one digest in this thread and on threads, and the objective shrinks the sample", async () => {
  const options = { metric: "accuracy", optimizer: "uniform-random", runs: 3, evaluations: 200 };
  const plain = await runWith({}, "sample", options);
  const sized = await runWith({}, "sample", { ...options, objective: "size-aware" });
  const threaded = await runWith({}, "sample", {
    ...options,
    objective: "size-aware",
    workers: 2,
    shards: 2,
  });
  expect(threaded.result.digest).toBe(sized.result.digest);
  expect(readRecords(sized.folder, "data.csv").length).toBeLessThan(
    readRecords(plain.folder, "data.csv").length,
  );
  expect(objectives["size-aware"]({ score: 0.75, choice: { weights: [0, 2, 1, 0] }, rows: 4 })).toBe(0.1875);
  checkOptimizer(optimizers["uniform-random"]);
});

test("under a heavy price for each column, one of two is kept, and scores are the objective's", async () => {
  const plugin = `export const objectives = { expensive({ choice: { features: [first, second] } }) {
    if (first + second === 0) throw new Error("an empty subset");
    return 100 * first + 200 * second;
  } };`;
  const files = { "in.csv": toCsv(noiseRecords({ columns: 2 })), "mine.js": plugin };
  const { folder, result } = await runWith(files, "select", { objective: "expensive" });
  expect([keptNames(result).length, result.score, result.failures]).toEqual([1, 100, 0]);
  expect(readRecords(folder, "history.csv").at(-1)).toMatchObject({ metric: "expensive", best: "100" });
  expect((await runWith(files, "select", { objective: "expensive", stopAt: 100 })).result.evaluations).toBe(
    20,
  );
});

test("the library's estimators can name a loaded plug-in's parts", async () => {
  usePlugins(EXAMPLES);
  const { target, ...options } = OPTIONS;
  const records = plantedRecords();
  const sampling = new EvoSampling({ ...options, optimizer: "uniform-random" });
  await sampling.fitResample(
    records.map(({ outcome, ...rest }) => rest),
    records.map(({ outcome }) => outcome),
  );
  expect(sampling.result.options.optimizer).toBe("uniform-random");
});

test("a job's id follows the code of the plug-ins that it uses, imports included, wherever they lie", async () => {
  const idWith = async (factor, objective) => {
    const files = {
      "mine.js":
        'import { factor } from "./factor.js"; export const objectives = { scaled: ({ score }) => -factor * score };',
      "factor.js": `export const factor = ${factor};`,
    };
    return (await runWith(files, "select", { objective })).result.job;
  };
  expect(await idWith(2, "scaled")).toBe(await idWith(2, "scaled"));
  expect(await idWith(3, "scaled")).not.toBe(await idWith(2, "scaled"));
  expect(await idWith(3)).toBe(await idWith(2));
});

test("of two plug-ins that use one name, the later one wins on threads too", async () => {
  const folder = scratch({
    "first.js": "export const objectives = { twice: () => 1, once: () => 1 };",
    "second.js": "export const objectives = { twice: () => 2 };",
  });
  const plugins = ["first.js", "second.js"].map((name) => join(folder, name));
  const { result } = await runWith({}, "select", { plugins, objective: "twice", workers: 2, shards: 2 });
  expect(result.score).toBe(2);
});

test("candidates for which an objective throws or gives NaN are counted, and all failing fails the job", async () => {
  const code = `export const objectives = { never: () => NaN, moody({ score, choice: { features } }) {
    if (features[3] && features[4]) throw new Error("no");
    return features[5] && features[6] ? NaN : -score;
  } };`;
  const { result } = await runWith({ "mine.js": code }, "select", { objective: "moody" });
  expect(result.failures).toBeGreaterThan(0);
  await expect(runWith({ "mine.js": code }, "select", { objective: "never" })).rejects.toThrow(
    "Every candidate failed",
  );
});

test.each([
  ["export const x = 1;", "adds nothing"],
  ["export const = ;", "cannot be bundled"],
  ['throw new Error("oops");', "failed as it loaded: oops"],
  ["export const learners = { cart: { prepare() {} } };", "is taken"],
  ["export const optimizers = { mine: { start() {} } };", "has no ask function"],
  ["export const optimizers = { mine: { start() {}, ask() {}, tell() {} } };", 'has no "parameters"'],
  ["export const learners = { mine: { parameters: {}, prepare() {} } };", 'has no "problems"'],
  [
    "export const learners = { mine: { parameters: {}, problems: null, prepare() {} } };",
    'has no "problems"',
  ],
  ['export const metrics = { mine: { problem: "regression", prepare() {} } };', 'has no "higherIsBetter"'],
])("the plug-in %s is refused", async (code, message) => {
  await expect(runWith({ "mine.js": code }, "select")).rejects.toThrow(message);
});

test.each([1, 2])(
  "with %i workers, a time limit ends a stuck learner, and the job can be resumed",
  async (workers) => {
    const folder = scratch({
      "in.csv": TABLE,
      "mine.js": learnerThat('if (existsSync("stuck")) for (;;);'),
      stuck: "",
    });
    const words = `${FLAGS} --model mine --workers ${workers}`;
    expect((await evoprep(folder, `${words} --time-limit 1`)).stderr).toContain(
      "still being scored after 1 s",
    );
    rmSync(join(folder, "stuck"));
    expect((await evoprep(folder, words)).stderr).toContain("Going on from the last checkpoints");
    expect(readJson(folder, "out/result.json").evaluations).toBe(60);
  },
);

test("Ctrl-C ends a learner that is stuck in the main thread", async () => {
  const folder = scratch({ "in.csv": TABLE, "mine.js": learnerThat('console.log("stuck"); for (;;);') });
  const child = spawn(process.execPath, [CLI, ...`${FLAGS} --model mine --workers 1`.split(" ")], {
    cwd: folder,
  });
  await once(child.stdout, "data");
  child.kill("SIGINT");
  expect((await once(child, "exit"))[1]).toBe("SIGINT");
});

test("a worker that dies once is replaced, and one that always dies is a named failure", async () => {
  const dying =
    'if (existsSync("always")) process.exit(3); if (existsSync("once")) { rmSync("once", { force: true }); process.exit(3); }';
  const folder = scratch({ "in.csv": TABLE, "mine.js": learnerThat(dying), always: "" });
  const words = `${FLAGS} --model mine --workers 2`;
  expect((await evoprep(folder, words)).stderr).toMatch(/A worker died 3 times.*code: 3/);
  rmSync(join(folder, "always"));
  writeFileSync(join(folder, "once"), "");
  expect((await evoprep(folder, words)).code).toBe(0);
});
