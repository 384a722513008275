import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { optimizers } from "../shared/core/optimizers/registry.ts";
import { cellsOf } from "../shared/job/ingest/job-file.ts";
import { flagOf } from "../shared/options/validation.ts";
import { definitions, taskSchemaOf } from "../shared/tasks/registry.ts";
import { CLI, ROOT, readJson, readText, scratch } from "./support/files.js";
import { resolveOn } from "./support/jobs.js";
import { plantedRecords } from "./support/tables.js";

const PAGES = [
  "README.md",
  "examples/README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

/** Blocks marked `sh` that start with evoprep, and blocks marked `js` that import it. A `text` block is not run. */
function examplesIn(page) {
  const blocks = [...readText(ROOT, page).matchAll(/^```(sh|js)\n(.*?)^```/gms)].map(
    ([, language, code]) => ({ language, code }),
  );
  return blocks.filter(({ language, code }) =>
    language === "sh" ? code.startsWith("evoprep ") : code.includes('from "evoprep"'),
  );
}

test.each(PAGES.filter((page) => examplesIn(page).length > 0))("the examples in %s run", (page) => {
  const cwd = scratch();
  cpSync(join(ROOT, "examples"), join(cwd, "examples"), { recursive: true });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/evoprep"));
  symlinkSync(join(ROOT, "node_modules/ml-cart"), join(cwd, "node_modules/ml-cart"));
  for (const { language, code } of examplesIn(page)) {
    const [program, ...words] =
      language === "sh"
        ? ["sh", "-ec", `evoprep() { "$NODE" "$CLI" "$@"; }\n${code}`]
        : [process.execPath, "--input-type=module", "-e", code];
    const env = { ...process.env, NODE: process.execPath, CLI };
    expect(execFileSync(program, words, { cwd, env, encoding: "utf8", stdio: "pipe" })).not.toMatch(
      /undefined|NaN/,
    );
  }
});

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const targets = [...readText(ROOT, page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(
    ([, target]) => target,
  );
  expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
});

test("every option and optimizer is documented", () => {
  const manual = PAGES.map((page) => readText(ROOT, page)).join("\n");
  const options = Object.keys(definitions).flatMap((task) => Object.keys(taskSchemaOf(task).shape));
  const words = [
    ...options.filter((name) => name !== "budgets").map(flagOf),
    ...Object.keys(optimizers).map((name) => `\`${name}\``),
  ];
  expect([...new Set(words)].filter((word) => !manual.includes(word))).toEqual([]);
});

test.each(readdirSync(join(ROOT, "examples/papers")).filter((name) => name.endsWith(".json")))(
  "every cell of %s is a valid job",
  (name) => {
    const cells = cellsOf(readJson(ROOT, "examples/papers", name));
    expect(cells.length).toBeGreaterThan(2);
    for (const {
      spec: { data, target, ...options },
    } of cells)
      expect(resolveOn(plantedRecords(), options).steps[0].check).toBe(5);
  },
);
