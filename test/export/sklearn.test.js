import { expect, test } from "vitest";
import { learners } from "../../shared/core/learners/registry.ts";
import { literal } from "../../shared/export/python.ts";
import { exportToSklearn } from "../../shared/results/export.ts";
import { evoprep, readText, scratch } from "../support/files.js";
import { plantedRecords, toCsv } from "../support/tables.js";

function selection({ model = "cart", options = {}, problem = "classification", name = "age" } = {}) {
  const preparation = [
    { name, type: "number", fill: 1 },
    { name: "colour", type: "category", levels: ["red"], pooled: false },
  ];
  return {
    target: { name: "outcome", problem, classes: [] },
    columns: [name, "colour", "dropped"],
    schema: { columns: [...preparation, { name: "dropped", type: "number" }] },
    training: { metric: "f1", seed: 0 },
    steps: [{ task: "select", columns: [name, "colour"] }],
    model: { name: model, options, preparation },
  };
}

test("a selection names its kept columns by type, and no others", () => {
  const source = exportToSklearn(selection());
  expect(source).toContain('NUMBERS = ["age"]\nCATEGORIES = ["colour"]');
  expect(source).toContain("from sklearn.pipeline import Pipeline");
  expect(source).not.toMatch(/dropped|imblearn|StandardScaler/);
});

test("a learner that is given standardised columns here is given them there", () => {
  expect(exportToSklearn(selection({ model: "knn" }))).toMatch(
    /StandardScaler\(\)[\s\S]*KNeighborsClassifier\(/,
  );
});

const settings = Object.entries(learners).flatMap(([model, { parameters }]) =>
  // An export that stops early always fits again on all the rows.
  Object.entries(parameters).flatMap(([name, parameter]) =>
    name === "refit" ? [] : [[model, name, parameter]],
  ),
);

test.each(settings)(
  "the %s setting %s reaches the export",
  (model, name, { default: usual, choices, max }) => {
    const another = typeof usual === "boolean" ? !usual : max === 1 ? usual / 2 : 2 * Math.abs(usual) || 3;
    const other = choices?.find((choice) => choice !== usual) ?? another;
    expect(exportToSklearn(selection({ model, options: { [name]: other } }))).not.toBe(
      exportToSklearn(selection({ model })),
    );
  },
);

test.each(Object.keys(learners))("%s is exported for each problem that it solves", (model) => {
  for (const problem of learners[model].problems) {
    const expected = problem === "regression" ? /Regressor\(|LinearRegression/ : /Classifier\(|NB|Logistic/;
    expect(exportToSklearn(selection({ model, problem }))).toMatch(expected);
  }
});

test.each([
  ['say "hi"', '"say \\"hi\\""'],
  ["back\\slash\n", '"back\\\\slash\\n"'],
  ["größe 😀", '"größe 😀"'],
  ["\u202eright\u2028\0", '"\\U0000202eright\\U00002028\\u0000"'],
])("the name %j stays one literal", (name, quoted) => {
  expect(literal(name).format()).toBe(quoted);
  expect(exportToSklearn(selection({ name }))).toContain(`NUMBERS = [${quoted}]`);
});

test("a model or a setting that scikit-learn lacks is refused", () => {
  expect(() => exportToSklearn(selection({ model: "mine" }))).toThrow(/"mine" has no counterpart/);
  expect(() => exportToSklearn(selection({ options: { depth: 1 } }))).toThrow(/no cart setting "depth"/);
});

test("the command exports a job's recipe, and overwrites nothing", async () => {
  const folder = scratch({ "in.csv": toCsv(plantedRecords()) });
  await evoprep(folder, "select in.csv --target outcome --preset paper --runs 1 --workers 1 --out out");
  const words = "export out/recipe.json --to sklearn --out model.py";
  expect((await evoprep(folder, words)).code).toBe(0);
  expect(readText(folder, "model.py")).toMatch(/def build_pipeline\(\):[\s\S]*GaussianNB/);
  expect((await evoprep(folder, words)).stderr).toMatch(/model.py exists already/);
});

test("a sampling policy becomes a sampler with its genes, and the paper's row counts are refused", () => {
  const withSampling = (step) => {
    const recipe = selection();
    return exportToSklearn({
      ...recipe,
      steps: [...recipe.steps, { task: "sample", underSampleOnly: false, ...step }],
    });
  };
  const source = withSampling({
    method: "policy",
    policy: { balance: 0.25, cleanCommon: 1, cleanRare: 0, fill: 2 },
  });
  expect(source).toContain("from imblearn.pipeline import Pipeline");
  expect(source).toMatch(/FunctionSampler\([\s\S]*balance=0.25,\s+clean_common=1,\s+clean_rare=0,\s+fill=2/);
  expect(withSampling({ method: "policy" })).not.toContain("imblearn");
  expect(withSampling({ method: "smote-enn" })).toContain("SMOTEENN(random_state=0)");
  expect(() => withSampling({ method: "paper" })).toThrow("no rule can repeat");
});
