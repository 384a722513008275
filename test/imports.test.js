import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, scratch } from "./support/files.js";

function check(files) {
  const cwd = scratch();
  for (const [name, imported] of Object.entries(files)) {
    mkdirSync(join(cwd, "src", dirname(name)), { recursive: true });
    writeFileSync(join(cwd, "src", name), imported ? `import type { A } from "${imported}";` : "");
  }
  return spawnSync(process.execPath, [join(ROOT, "scripts/check-imports.js"), "src"], {
    cwd,
    encoding: "utf8",
  });
}

test("the check of imports finds a circle of files, and one of folders whose files form none", () => {
  expect(check({ "a.ts": "./b.ts", "b.ts": "./a.ts" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("src/a.ts → src/b.ts → src/a.ts"),
  });
  const oneWay = { "x/a.ts": "../y/b.ts", "y/b.ts": "", "x/c.ts": "" };
  expect(check(oneWay).status).toBe(0);
  expect(check({ ...oneWay, "y/d.ts": "../x/c.ts" }).stderr).toContain("src/x → src/y → src/x");
});
