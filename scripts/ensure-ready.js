// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work in a bare clone.
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const SOURCES = ["cdk", "cli", "functions", "scripts", "shared", "state-machines"];
const INSTALLED = "node_modules/.package-lock.json";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

function refresh(product, inputs, command) {
  if (inputs.some((input) => changedAt(input) > changedAt(product))) execSync(command, { stdio: "inherit" });
}

refresh(INSTALLED, ["package-lock.json"], "npm ci --include=dev --ignore-scripts --loglevel=error");
refresh("dist/.built", [INSTALLED, "package.json", ...SOURCES.flatMap(filesIn)], "npm run --silent build");
