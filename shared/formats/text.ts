import { InputError, quote } from "../core/errors.ts";
import { readBytes } from "./bytes.ts";
import type { Source } from "./source.ts";

export async function* readText(source: Source, encoding = "utf-8"): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = (bytes?: Uint8Array): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw new InputError(
        `${quote(source.name)} is not ${encoding} text. Name its encoding with --encoding: ` +
          "files from Windows are often windows-1252 or utf-16.",
      );
    }
  };
  for await (const bytes of readBytes(source)) yield decode(bytes);
  yield decode();
}
