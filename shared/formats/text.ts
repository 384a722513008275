import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../core/errors.ts";
import { readBytes } from "./bytes.ts";
import { placeIn } from "./file-names.ts";
import type { Source } from "./source.ts";

/** A byte-order mark outranks the label, as the Encoding Standard has it. */
async function* decoded(source: Source, label: string, fatal: boolean): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const bytes of readBytes(source)) {
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? label, { fatal });
    yield decoder.decode(bytes, { stream: true });
  }
  yield decoder?.decode() ?? "";
}

async function firstGarbledLine(source: Source, encoding: string): Promise<number> {
  let line = 1;
  for await (const text of decoded(source, encoding, false)) {
    const [before, after] = text.split("\uFFFD", 2);
    line += countOf("\n", before);
    if (after !== undefined) break;
  }
  return line;
}

export async function* readText(source: Source, encoding = "utf-8"): AsyncGenerator<string> {
  try {
    yield* decoded(source, encoding, true);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
    throw new InputError(
      `${placeIn(source.name, await firstGarbledLine(source, encoding))} is not ${encoding} text. ` +
        "Name its encoding with --encoding: Excel on Windows saves windows-1252 in the Americas and western Europe.",
    );
  }
}

export function countOf(character: string, text: string, end = text.length): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0 && at < end; at = text.indexOf(character, at + 1)) count++;
  return count;
}
