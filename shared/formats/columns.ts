import { InputError, quote, quoteList } from "../core/errors.ts";

export function findColumns(names: string[], wanted: string[], tableName: string): number[] {
  const positions = new Map(names.map((name, position) => [name, position]));
  const absent = wanted.filter((name) => !positions.has(name));
  if (absent.length > 0) {
    throw new InputError(
      `${tableName} lacks ${quoteList(absent)}, which the recipe needs. Columns are matched by name.`,
    );
  }
  return wanted.map((name) => positions.get(name) as number);
}

/** A name that we would add is never written over one that the table has. */
export function checkNamesFree(names: string[], added: string[], tableName: string): void {
  const taken = added.find((name) => names.includes(name));
  if (taken !== undefined)
    throw new InputError(`${tableName} already has a column ${quote(taken)}. Rename or remove it.`);
}

export const PREDICTION_COLUMN = "prediction";

export function predictionColumns(classes: string[]): string[] {
  return [PREDICTION_COLUMN, ...classes.map((label) => `probability_${label}`)];
}
