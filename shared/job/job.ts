import { createHash } from "node:crypto";
import type { Searches } from "../core/chain/task-search.ts";
import { encode } from "../core/codec.ts";
import type { Design } from "../core/experiment/layout.ts";
import type { Settings } from "../core/settings.ts";
import { loadSearches } from "../tasks/load-searches.ts";

/** A task, or a chain of tasks, on one table. Tables are named in the store by their digests. */
export interface JobCell {
  table: string;
  test?: string;
  steps: Settings[];
}

/** All that the searches need to know, stored once. */
export interface Job {
  /** The release that made it. Another release may search differently, so it cannot go on with it. */
  release: string;
  cells: JobCell[];
  /** The plug-ins that it uses, so that its id changes with their code. */
  plugins: PluginMark[];
}

export function designOf({ steps, test }: JobCell, searches: Searches): Design {
  return { steps, searches, tested: test !== undefined };
}

export function sha256(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

export function digestOf(value: unknown): string {
  return sha256(encode(value));
}

/** How a job names the code that it needs, without holding it. */
export interface PluginMark {
  name: string;
  digest: string;
}

export function searchesOf({ cells }: Job): Promise<Searches> {
  return loadSearches(cells.flatMap(({ steps }) => steps.map(({ task }) => task)));
}
