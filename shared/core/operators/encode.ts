import { argmax, ascending } from "../numeric/arrays.ts";
import { type CategoryPreparation, fitPreparation } from "../table/preparation.ts";
import type { CategoryColumn } from "../table/table.ts";

/**
 * One-hot, this is a preparation as any other. Ordinal, a level becomes its place in `levels`, and one
 * that is not there becomes -1.
 */
export interface Encoding extends Omit<CategoryPreparation, "type"> {
  /** The level that a blank is read as; null leaves it a level of its own. */
  fill: string | null;
  ordinal: boolean;
}

/** scikit-learn's order once pandas has read the column: by value if all are numbers, and the blank last. */
function levelOrder({ levels }: CategoryColumn): (a: string | null, b: string | null) => number {
  const numeric = levels.every((level) => Number.isFinite(Number(level)));
  return (a, b) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return (numeric && Number(a) - Number(b)) || ascending(a, b);
  };
}

/** `method` is one-hot, ordinal, or pooled: one-hot with the rare levels pooled. */
export function fitEncoding(
  column: CategoryColumn,
  rows: Int32Array,
  { method, fillsBlanks }: { method: string; fillsBlanks: boolean },
): Encoding {
  const { name, codes, levels } = column;
  const order = levelOrder(column);
  const counts = new Int32Array(levels.length + 1);
  for (let at = 0; at < rows.length; at++) counts[codes[rows[at]] + 1]++;
  const seen = levels
    .map((level, code) => ({ level, code, count: counts[code + 1] }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => order(a.level, b.level));
  const mode = fillsBlanks ? seen[argmax(seen.map(({ count }) => count))] : undefined;
  const encoding = { name, fill: mode?.level ?? null, ordinal: method === "ordinal" };
  if (method === "pooled") {
    const filled = mode && counts[0] > 0 ? codes.map((code) => (code < 0 ? mode.code : code)) : codes;
    const [{ levels, pooled }] = fitPreparation(
      [{ ...column, codes: filled }],
      rows,
    ) as CategoryPreparation[];
    return { ...encoding, levels: levels.sort(order), pooled };
  }
  const blank = counts[0] > 0 && !mode && !encoding.ordinal ? [null] : [];
  return { ...encoding, levels: [...seen.map(({ level }) => level), ...blank], pooled: false };
}

export function encodedNames({ name, levels, pooled, ordinal }: Encoding): string[] {
  if (ordinal) return [name];
  return [...levels.map((level) => level ?? "(blank)"), ...(pooled ? ["(rare)"] : [])].map(
    (level) => `${name}=${level}`,
  );
}

/** Gives a level's ordinal, or the place of its indicator; -1 sets none. */
export function levelPlacer({ levels, fill, pooled }: Encoding): (level: string | null) => number {
  const places = new Map(levels.map((level, place) => [level, place]));
  return (level) => places.get(level ?? fill) ?? (pooled ? levels.length : -1);
}
