import { readBytes } from "./bytes.ts";
import type { RowBatch } from "./grid.ts";
import { checkSize, LIMITS } from "./limits.ts";
import type { Source } from "./source.ts";
import { countOf } from "./text.ts";

const SCOUT_STRIDE = 64;

/** Counts line ends, a stride of the file at each step, and refuses too many. */
async function* scout(source: Source): AsyncGenerator<void> {
  let lines = 0;
  let pieces = 0;
  for await (const bytes of readBytes(source)) {
    lines += countOf("\n", Buffer.from(bytes).toString("latin1"));
    checkSize(source.name, lines - 1, 1);
    if (++pieces % SCOUT_STRIDE === 0) yield;
  }
}

/** Parsing up to the limit on rows takes long, so a count runs ahead of it once a file proves tall. */
export async function* withinRowLimit<Batch extends RowBatch>(
  source: Source,
  batches: AsyncIterable<Batch>,
): AsyncGenerator<Batch> {
  const ahead = scout(source);
  let rows = 0;
  try {
    for await (const batch of batches) {
      rows += batch.rows.length;
      if (rows > LIMITS.rows / 10) await ahead.next();
      yield batch;
    }
  } finally {
    await ahead.return(undefined);
  }
}
