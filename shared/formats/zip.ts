import { Unzip, UnzipInflate, unzipSync } from "fflate";
import { InputError, quote, quoteList } from "../core/errors.ts";
import { checkUnpacking, damaged, readWhole } from "./bytes.ts";
import { hasTableEnding } from "./file-names.ts";
import type { Source } from "./source.ts";

/** Folders, hidden files and macOS's metadata. */
const CLUTTER = /(^|\/)(__MACOSX\/|\.)|\/$/;
/** What a piece of this size unpacks to is held at once. */
const PIECE_BYTES = 1 << 14;

function chooseEntry(bytes: Uint8Array, zipName: string): string {
  const names: string[] = [];
  // A filter that turns every entry down lists the names, and unpacks nothing.
  unzipSync(bytes, { filter: ({ name }) => !names.push(name) });
  const files = names.filter((name) => !CLUTTER.test(name));
  const tables = files.length > 1 ? files.filter(hasTableEnding) : files;
  if (tables.length === 1) return tables[0];
  const held = files.length > 0 ? quoteList(files) : "no file";
  throw new InputError(`${quote(zipName)} holds ${held}, and not one table. Unpack the one that you mean.`);
}

function* unpacked(bytes: Uint8Array, entry: string, zipName: string): Generator<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  const unzip = new Unzip((file) => {
    if (file.name !== entry) return;
    file.ondata = (error, piece) => {
      if (error) throw error;
      size += piece.length;
      if (piece.length > 0) pieces.push(piece);
    };
    file.start();
  });
  unzip.register(UnzipInflate);
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
    unzip.push(bytes.subarray(start, start + PIECE_BYTES), start + PIECE_BYTES >= bytes.length);
    checkUnpacking(zipName, size, start + PIECE_BYTES);
    yield* pieces.splice(0);
  }
}

/** The one table in a zip, under its own name. A read-me beside it is passed over. */
export async function openZip(source: Source): Promise<Source> {
  const bytes = await readWhole(source);
  const faultOf = (error: unknown): InputError => damaged(source.name, "a zip without a password", error);
  try {
    const entry = chooseEntry(bytes, source.name);
    return {
      name: entry.slice(entry.lastIndexOf("/") + 1),
      async *open(): AsyncGenerator<Uint8Array> {
        try {
          yield* unpacked(bytes, entry, source.name);
        } catch (error) {
          throw faultOf(error);
        }
      },
    };
  } catch (error) {
    throw faultOf(error);
  }
}
