import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { csvParse } from "d3-dsv";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli.js");

/** A folder with these files, which lasts as long as the running test. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "evoprep-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

export const readText = (...path) => readFileSync(join(...path), "utf8");
export const readJson = (...path) => JSON.parse(readText(...path));
export const readRecords = (...path) => csvParse(readText(...path));
export const readFixture = (name) => readJson(ROOT, "test/fixtures", name);

/** Runs the built command line. `words` is split at spaces, unless it is a list already. */
export function evoprep(cwd, words) {
  const list = Array.isArray(words) ? words : words.split(" ");
  return new Promise((resolve) => {
    execFile(process.execPath, [CLI, ...list], { cwd }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}
