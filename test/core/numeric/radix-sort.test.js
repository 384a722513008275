import * as fc from "fast-check";
import { expect, test } from "vitest";
import { argsort } from "../../../shared/core/numeric/arrays.ts";
import { orderFloats, sortedDoubles } from "../../../shared/core/numeric/radix-sort.ts";

const KINDS = {
  "any numbers": fc.double({ noNaN: true }),
  indicators: fc.constantFrom(0, 1),
  "standardised indicators": fc.constantFrom(-0.23, 4.36),
  "two negative numbers": fc.constantFrom(-0.1, -7),
  "small whole numbers and both zeros": fc.constantFrom(-3, -1, -0, 0, 2, 7),
  "numbers that a 32-bit float cannot tell apart": fc.nat(1000).map((step) => 1e12 + step),
};

test.each(Object.keys(KINDS))("%s are sorted as the built-in sort has them", (kind) => {
  const lists = fc.tuple(fc.array(KINDS[kind], { maxLength: 60 }), fc.constantFrom(1, 1, 1, 70));
  fc.assert(
    fc.property(lists, ([some, repeats]) => {
      const values = Float64Array.from(Array(repeats).fill(some).flat());
      const [floats, order] = [new Float32Array(values), new Int32Array(values.length)];
      orderFloats(floats, order);
      expect(order.join()).toBe(argsort(floats).join());
      expect(sortedDoubles(values).join()).toBe(values.toSorted().join());
    }),
  );
});
