import { execSync } from "node:child_process";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { parse, relative, resolve } from "node:path";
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
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind, importer }) =>
      kind === "import-statement"
        ? { path, namespace: "builtin", suffix: `?${importer}`, sideEffects: false }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => {
      const pure = (part) => `/* @__PURE__ */ (() => process.getBuiltinModule("${path}")${part})()`;
      const names = Object.keys(process.getBuiltinModule(path));
      const lines = names.map((name) => `export const ${name} = ${pure(`.${name}`)};`);
      return { contents: [`export default ${pure("")};`, ...lines].join("\n") };
    });
  },
};

/**
 * esbuild makes a file for each set of entry points that reach a module, and each file takes a millisecond to load.
 * If each part that loads later also reaches the whole program, all that the program needs at its start is one file.
 */
const oneFileAtStart = {
  name: "one-file-at-start",
  setup(bundler) {
    const program = resolve("cli/program.ts");
    bundler.onResolve({ filter: /\.ts$/ }, ({ path, kind, resolveDir }) => {
      const part = resolve(resolveDir, path);
      return kind === "dynamic-import" && part !== program
        ? { path: relative(".", part), namespace: "later" }
        : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: "later" }, ({ path }) => ({
      contents: `import "./cli/program.ts"; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: resolve("."),
    }));
    // The program has every task already.
    bundler.onLoad({ filter: /load-searches\.ts$/ }, () => ({
      contents: 'import { searches } from "./registry.ts"; export const loadSearches = async () => searches;',
    }));
  },
};

const PACKAGE = { ...common, outdir: "dist", external: ["aws-cdk-lib", "constructs", "piscina"] };

const buildCommand = () =>
  build({
    ...PACKAGE,
    entryPoints: { cli: "cli/main.ts" },
    splitting: true,
    plugins: [namedBuiltins, oneFileAtStart],
  });

const buildWorker = () =>
  build({ ...PACKAGE, entryPoints: { worker: "shared/local/worker.ts" }, plugins: [namedBuiltins] });

const buildLibrary = () =>
  build({
    ...PACKAGE,
    entryPoints: {
      index: "shared/index.ts",
      aws: "shared/aws/index.ts",
      cdk: "cdk/index.ts",
      "cdk-app": "cdk/app.ts",
    },
    splitting: true,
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
await Promise.all([buildCommand(), buildWorker(), buildLibrary(), buildFunctions()]);
execSync("tsc --noCheck", { stdio: "inherit" });
writeFileSync("dist/.built", "");
