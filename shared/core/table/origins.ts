// Rows that stand for the same real row: its copies, and the synthetic rows that were made from it.

export interface Origins {
  /** A number for each row, from 0, that rows share if they come from one real row. */
  sources: Int32Array;
  /** For a synthetic row, the other source that it was mixed from; -1 for a real one. */
  partners?: Int32Array;
}

interface Rows {
  labelled: Int32Array;
  origins?: Origins;
}

export function sourceOf({ origins }: Pick<Rows, "origins">, row: number): number {
  return origins ? origins.sources[row] : row;
}

export function isReal({ origins }: Pick<Rows, "origins">, row: number): boolean {
  return !origins?.partners || origins.partners[row] < 0;
}

/** The origins of a table made from these rows. The last of them are synthetic, one for each of `neighbours`. */
export function originsAfter(
  table: Pick<Rows, "origins">,
  rows: Int32Array,
  neighbours: Int32Array = new Int32Array(0),
): Origins {
  const partners = rows.map((row) => table.origins?.partners?.[row] ?? -1);
  partners.set(
    neighbours.map((row) => sourceOf(table, row)),
    rows.length - neighbours.length,
  );
  return { sources: rows.map((row) => sourceOf(table, row)), partners };
}

/** The first real row of each source. */
export function distinctRows(table: Rows): Int32Array {
  if (!table.origins) return table.labelled;
  const seen = new Set<number>();
  return table.labelled.filter(
    (row) => isReal(table, row) && seen.size < seen.add(sourceOf(table, row)).size,
  );
}

/** The sources of the real rows that are not among `train`, which is in ascending order. */
export function sourcesOutside(table: Rows, train: Int32Array): Set<number> {
  const sources = new Set<number>();
  let next = 0;
  for (const row of table.labelled) {
    if (row === train[next]) next++;
    else if (isReal(table, row)) sources.add(sourceOf(table, row));
  }
  return sources;
}

export function rowsUnrelatedTo(
  table: Pick<Rows, "origins">,
  rows: Int32Array,
  sources: Set<number>,
): Int32Array {
  const partners = table.origins?.partners;
  return rows.filter(
    (row) => !sources.has(sourceOf(table, row)) && !(partners && sources.has(partners[row])),
  );
}
