import { randomUUID } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { InputError, quote } from "../core/errors.ts";
import type { Source } from "../formats/source.ts";
import { STANDARD_INPUT, standardInput } from "./standard-input.ts";

type Content = string | Uint8Array | AsyncIterable<string | Uint8Array>;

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
  if (path === STANDARD_INPUT) return standardInput();
  await checkIsFile(path);
  return { name: basename(path), open: () => createReadStream(path) };
}

/** The file appears whole or not at all. Until then it has a name that starts with a dot. */
export async function writeWhole(path: string, content: Content): Promise<void> {
  const draft = join(dirname(path), `.${randomUUID()}`);
  try {
    await writeFile(draft, content, { flag: "wx" });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

export function checkIsNew(path: string): void {
  if (existsSync(path))
    throw new InputError(`${path} exists already, and is never overwritten. Choose another --out.`);
}

export async function writeNew(path: string, content: Content): Promise<void> {
  checkIsNew(path);
  await mkdir(dirname(path), { recursive: true });
  await writeWhole(path, content);
}

export async function readTextFile(path: string): Promise<string> {
  await checkIsFile(path);
  return new TextDecoder().decode(await readFile(path));
}
