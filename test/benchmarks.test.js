import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { ROOT } from "./support/files.js";

test("every benchmark still finds all that it imports", async () => {
  const { errors, outputFiles } = await build({
    entryPoints: [join(ROOT, "test/bench/*.js")],
    external: ["../../dist/*"],
    ...{ bundle: true, platform: "node", format: "esm", packages: "external", outdir: "none", write: false },
  });
  expect(errors).toEqual([]);
  expect(outputFiles.length).toBeGreaterThan(5);
});
