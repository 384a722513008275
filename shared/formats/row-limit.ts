import { readBytes } from "./bytes.ts";
import type { RowBatch } from "./grid.ts";
import { checkSize, LIMITS } from "./limits.ts";
import type { Source } from "./source.ts";
import { countOf } from "./text.ts";

/** The count starts once this share of the limit has been parsed, so that most files are read only once. */
const TALL_SHARE = 0.1;
/** For each batch that is parsed, the count gets through this many pieces of the file. */
const PIECES_A_STEP = 64;

/** Counts line ends, and refuses too many. */
async function* countLines(source: Source): AsyncGenerator<void> {
  let lines = 0;
  let pieces = 0;
  for await (const bytes of readBytes(source)) {
    lines += countOf("\n", Buffer.from(bytes).toString("latin1"));
    checkSize(source.name, lines - 1, 1);
    if (++pieces % PIECES_A_STEP === 0) yield;
  }
}

/** Parsing up to the limit on rows takes long, so a count runs ahead of it once a file proves tall. */
export async function* withinRowLimit<Batch extends RowBatch>(
  source: Source,
  batches: AsyncIterable<Batch>,
): AsyncGenerator<Batch> {
  const ahead = countLines(source);
  let rows = 0;
  try {
    for await (const batch of batches) {
      rows += batch.rows.length;
      if (rows > TALL_SHARE * LIMITS.rows) await ahead.next();
      yield batch;
    }
  } finally {
    await ahead.return(undefined);
  }
}
