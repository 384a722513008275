import type { Rewrite } from "./rewrite.ts";
import { makeRoom } from "./rewrite.ts";

/**
 * A table with a transform's columns in place of its features. Kept features take their places in training's
 * order, and made ones follow the last of them, or lead if there is none. Other columns stay where they are.
 */
export function arranged(
  names: string[],
  { features, keeps, makes }: { features: string[]; keeps: string[]; makes: string[] },
  madeFor: (row: number) => string[],
): Rewrite {
  const positions = new Map(names.map((name, position) => [name, position]));
  const kept = keeps.flatMap((name) => positions.get(name) ?? []);
  const [isFeature, isKept] = [new Set(features), new Set(kept)];
  let next = 0;
  const copied = names.flatMap((name, position) =>
    isKept.has(position) ? kept[next++] : isFeature.has(name) ? [] : position,
  );
  const place = copied.findLastIndex((position) => isKept.has(position)) + 1;
  const withMade = <Item>(own: Item[], made: Item[]): Item[] =>
    made.length === 0 ? own : own.slice(0, place).concat(made, own.slice(place));
  const copiedOf = (cells: string[]): string[] => copied.map((position) => cells[position]);
  return {
    names: withMade(makeRoom(copiedOf(names), makes), makes),
    sources: withMade(copied, Array(makes.length).fill(-1)),
    rowsFor: (cells, row) => [withMade(copiedOf(cells), makes.length > 0 ? madeFor(row) : [])],
  };
}

/** A computed number as a cell. */
export function numberCell(value: number): string {
  return Number.isNaN(value) ? "" : String(value);
}
