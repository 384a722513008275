import type { Searches } from "../core/chain/task-search.ts";

/** The pure half of each task that is named, and of its parts, and nothing else of any: a worker needs no options or reports. */
export async function loadSearches(names: string[]): Promise<Searches> {
  const loaded = [...new Set(names)].map(async (name): Promise<Searches> => {
    const { search } = await import(`./${name}/search/index.ts`);
    return { ...search.parts, [name]: search };
  });
  return Object.assign({}, ...(await Promise.all(loaded)));
}
