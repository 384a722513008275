// Fails if files or folders import each other in a circle. Imports of types count too.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const SOURCES = ["cdk", "cli", "functions", "shared", "state-machines"];
const RELATIVE_IMPORT = /(?:from |import\(?\s*)["`](\.[^"`]+)["`]/g;

/** The two entries of one folder at which the paths diverge. An import counts as one between those entries. */
function neighbours(...paths) {
  const [first, second] = paths.map((path) => path.split("/"));
  const depth = first.findIndex((name, at) => name !== second[at]) + 1;
  return [first, second].map((names) => names.slice(0, depth).join("/"));
}

function importsIn(folders) {
  const files = folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => posix.join(folder, name)))
    .filter((file) => file.endsWith(".ts"));
  const imports = new Map();
  for (const file of files) {
    for (const [, specifier] of readFileSync(file, "utf8").matchAll(RELATIVE_IMPORT)) {
      const imported = posix.join(posix.dirname(file), specifier.replace(/(?<!\.ts|\.json)$/, ".ts"));
      const [from, to] = neighbours(file, imported);
      imports.set(from, (imports.get(from) ?? new Map()).set(to, `${file} imports ${imported}`));
    }
  }
  return imports;
}

function circlesIn(imports) {
  const circles = [];
  const cleared = new Set();
  function visit(node, trail) {
    if (trail.includes(node)) return circles.push([...trail.slice(trail.indexOf(node)), node]);
    if (cleared.has(node)) return;
    for (const next of imports.get(node)?.keys() ?? []) visit(next, [...trail, node]);
    cleared.add(node);
  }
  for (const node of imports.keys()) visit(node, []);
  return circles;
}

const imports = importsIn(process.argv.length > 2 ? process.argv.slice(2) : SOURCES);
for (const circle of circlesIn(imports)) {
  const reasons = circle.slice(1).map((to, at) => `  ${imports.get(circle[at]).get(to)}`);
  console.error([`A circle of imports: ${circle.join(" → ")}`, ...reasons].join("\n"));
  process.exitCode = 1;
}
