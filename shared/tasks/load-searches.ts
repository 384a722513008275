import type { Searches } from "../core/chain/task-search.ts";

/** The pure half of each task that is named, and nothing else of any: a worker needs no options or reports. */
export async function loadSearches(names: string[]): Promise<Searches> {
  const loaded = [...new Set(names)].map(async (name) => [
    name,
    (await import(`./${name}/search/index.ts`)).search,
  ]);
  return Object.fromEntries(await Promise.all(loaded));
}
