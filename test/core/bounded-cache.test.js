import { expect, test } from "vitest";
import { BoundedCache } from "../../shared/core/bounded-cache.ts";

test("the cache evicts the least recently used value, and keeps none that is too large", () => {
  const cache = new BoundedCache(2);
  const made = [];
  const get = (key) =>
    cache.get(
      key,
      () => made.push(key),
      () => key.length,
    );
  for (const key of ["a", "b", "a", "c", "a", "b", "big", "big"]) get(key);
  expect(made).toEqual(["a", "b", "c", "b", "big", "big"]);
});
