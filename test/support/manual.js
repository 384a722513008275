import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { CLI, ROOT, readText, scratch } from "./files.js";

export function blocksIn(page) {
  return [...readText(ROOT, page).matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, code]) => ({
    language,
    code,
  }));
}

/** Blocks marked `sh` that start with evoprep, and blocks marked `js` that import it. A `text` block is not run. */
export function examplesIn(page) {
  return blocksIn(page).filter(({ language, code }) =>
    language === "sh" ? code.startsWith("evoprep ") : language === "js" && code.includes('from "evoprep"'),
  );
}

/** Runs them in turn, in a folder that is like a checkout. */
export function runExamples(examples) {
  const cwd = scratch();
  cpSync(join(ROOT, "examples"), join(cwd, "examples"), { recursive: true });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/evoprep"));
  symlinkSync(join(ROOT, "node_modules/ml-cart"), join(cwd, "node_modules/ml-cart"));
  const outputs = examples.map(({ language, code }) => {
    const [program, ...words] =
      language === "sh"
        ? ["sh", "-ec", `evoprep() { "$NODE" "$CLI" "$@"; }\n${code}`]
        : [process.execPath, "--input-type=module", "-e", code];
    const env = { ...process.env, NODE: process.execPath, CLI };
    return execFileSync(program, words, { cwd, env, encoding: "utf8", stdio: "pipe" });
  });
  return { cwd, outputs };
}
