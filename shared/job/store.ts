import { messageOf } from "../core/errors.ts";
import { seal, unseal } from "./checksum.ts";

export const REQUESTS_AT_ONCE = 32;

/** One job's working files. A key's bytes never change, and a put appears whole or not at all. */
export interface Store {
  get(key: string): Promise<Uint8Array | undefined>;
  put(key: string, bytes: Uint8Array): Promise<void>;
  /** The names in one folder, in any order. */
  list(folder: string): Promise<string[]>;
  remove(key: string): Promise<void>;
}

/** A fault of the host, for which no cell is to blame. */
export class StoreError extends Error {
  override name = "StoreError";
}

export async function load<Value>(store: Store, key: string): Promise<Value> {
  const bytes = await store.get(key).catch((cause) => {
    throw new StoreError(`The job's working file ${key} cannot be read: ${messageOf(cause)}`, { cause });
  });
  if (!bytes) throw new StoreError(`The job's working file ${key} is missing.`);
  return unseal(bytes, `The job's working file ${key}`);
}

export function save(store: Store, key: string, value: unknown): Promise<void> {
  return store.put(key, seal(value));
}

export function memoryStore(): Store {
  const files = new Map<string, Uint8Array>();
  return {
    get: async (key) => files.get(key)?.slice(),
    put: async (key, bytes) => void files.set(key, bytes),
    list: async (folder) =>
      [...files.keys()]
        .filter((key) => key.startsWith(`${folder}/`))
        .map((key) => key.slice(folder.length + 1)),
    remove: async (key) => void files.delete(key),
  };
}
