// Where a job's files are found, and where its results go.

import { existsSync } from "node:fs";
import { isAbsolute, join, parse } from "node:path";
import { InputError } from "../core/errors.ts";
import type { Opener } from "../job/ingest/draft.ts";
import { fileSource } from "./files.ts";
import { STANDARD_INPUT } from "./standard-input.ts";

export interface Locating {
  /** The folder that the job's paths start from. By default, the current one. */
  base?: string;
}

export function locate(path: string, { base = "" }: Locating): string {
  return isAbsolute(path) ? path : join(base, path);
}

export function fileOpener(locating: Locating): Opener {
  return async (name) => {
    if (name.startsWith("s3://"))
      throw new InputError("An s3:// address needs --fleet. Add it, or download the table.");
    if (name === STANDARD_INPUT) return fileSource(name);
    const path = locate(name, locating);
    if (path !== join(name) && !existsSync(path)) {
      throw new InputError(
        `There is no file ${JSON.stringify(path)}. A job file's paths start from its own folder; --data names another table.`,
      );
    }
    return fileSource(path);
  };
}

/** Where results go when no folder is named. */
export function defaultFolder(
  about: { data: string; steps: { task: string }[] } | undefined,
  id: string,
): string {
  const words = about ? [parse(about.data).name, ...about.steps.map(({ task }) => task)] : ["sweep"];
  return join("evoprep-results", [...words, id.slice(0, 8)].join("-"));
}
