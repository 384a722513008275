import { execSync } from "node:child_process";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { parse } from "node:path";
import { build } from "esbuild";
import { buildKernels } from "./build-kernels.js";

// Everything is bundled: loading hundreds of small modules would cost more than a small job's search.
const common = {
  bundle: true,
  platform: "node",
  target: "node26",
  format: "esm",
  logLevel: "warning",
  minifySyntax: true,
  minifyWhitespace: true,
  mainFields: ["module", "main"],
  banner: {
    js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);',
  },
};

/** Importing one of Node's own modules loads every part of it. This takes only the names that are used. */
const namedBuiltins = {
  name: "named-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace: "builtin", sideEffects: false } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => {
      const pure = (part) => `/* @__PURE__ */ (() => process.getBuiltinModule("${path}")${part})()`;
      const names = Object.keys(process.getBuiltinModule(path));
      const lines = names.map((name) => `export const ${name} = ${pure(`.${name}`)};`);
      return { contents: [`export default ${pure("")};`, ...lines].join("\n") };
    });
  },
};

const buildPackage = () =>
  build({
    ...common,
    entryPoints: {
      cli: "cli/main.ts",
      index: "shared/index.ts",
      worker: "shared/local/worker.ts",
      aws: "shared/aws/index.ts",
      cdk: "cdk/index.ts",
      "cdk-app": "cdk/app.ts",
    },
    outdir: "dist",
    splitting: true,
    plugins: [namedBuiltins],
    external: ["aws-cdk-lib", "constructs", "piscina"],
  });

const buildFunctions = () =>
  build({
    ...common,
    entryPoints: readdirSync("functions").map((file) => ({
      in: `functions/${file}`,
      out: `${parse(file).name}/index`,
    })),
    outdir: "dist/functions",
    outExtension: { ".js": ".mjs" },
  });

rmSync("dist", { recursive: true, force: true });
await buildKernels();
await Promise.all([buildPackage(), buildFunctions()]);
execSync("tsc --noCheck", { stdio: "inherit" });
writeFileSync("dist/.built", "");
