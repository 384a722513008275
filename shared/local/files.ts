import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { InputError, quote } from "../core/errors.ts";
import type { Source } from "../formats/source.ts";

/** Turns "no such file" into `undefined`, and lets every other fault through. */
export function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
  return undefined;
}

export async function checkIsFile(path: string): Promise<void> {
  const found = await stat(path).catch(ifMissing);
  if (!found) throw new InputError(`There is no file ${JSON.stringify(path)}. Check the path.`);
  if (!found.isFile())
    throw new InputError(`${quote(path)} is a folder or a stream. Give a file, which can be read twice.`);
}

export async function fileSource(path: string): Promise<Source> {
  await checkIsFile(path);
  return { name: basename(path), open: () => createReadStream(path) };
}

/** The file appears whole or not at all. Until then it has a name that starts with a dot. */
export async function writeWhole(
  path: string,
  content: Uint8Array | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  const draft = join(dirname(path), `.${randomUUID()}`);
  try {
    await writeFile(draft, content, { flag: "wx" });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
