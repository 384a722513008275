import { randomUUID } from "node:crypto";
import { open, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "../core/errors.ts";
import { lazily } from "../core/lazily.ts";
import type { Source } from "../formats/source.ts";

export const STANDARD_INPUT = "-";

const PIECE_BYTES = 1 << 16;
/** A stream has no ending to name its format, so its first bytes do. */
const ENDINGS: [RegExp, string][] = [
  [/^PAR1/, "parquet"],
  [/^PK...*(\[Content_Types\]|xl\/|docProps\/|_rels\/)/s, "xlsx"],
  [/^PK[^ -~]/, "zip"],
  [/^.\x8b/s, "csv.gz"],
  [/^(\xef\xbb\xbf)?\s*(\[\s*)?\{/, "json"],
  [/^@relation/im, "arff"],
];

/** A table is read more than once, so the stream goes to a file first. That has no name, and ends with the process. */
export const standardInput = lazily(async (): Promise<Source> => {
  if (process.stdin.isTTY)
    throw new InputError('"-" reads a table from standard input, but nothing is piped to it.');
  const path = join(tmpdir(), `evoprep-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  await rm(path);
  await writeFile(file, process.stdin);
  const readAt = async (position: number): Promise<Buffer> => {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(PIECE_BYTES), 0, PIECE_BYTES, position);
    return buffer.subarray(0, bytesRead);
  };
  const start = (await readAt(0)).toString("latin1");
  return {
    name: `stdin.${ENDINGS.find(([signature]) => signature.test(start))?.[1] ?? "csv"}`,
    async *open(): AsyncGenerator<Uint8Array> {
      for (let position = 0, piece = await readAt(0); piece.length > 0; piece = await readAt(position)) {
        position += piece.length;
        yield piece;
      }
    },
  };
});
