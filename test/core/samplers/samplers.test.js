import { describe, expect, test } from "vitest";
import { asStored } from "../../../shared/core/codec.ts";
import { range } from "../../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { ActiveSample } from "../../../shared/core/samplers/active-sample.ts";
import { samplers } from "../../../shared/core/samplers/samplers.ts";
import { parseStack } from "../../../shared/core/samplers/stacks.ts";
import { poolOf } from "../../../shared/core/table/pool.ts";

/** Class k's rows are numbered from 10,000·k. */
const poolWith = (...sizes) => sizes.map((size, label) => range(size).map((row) => 10_000 * label + row));
const sizesOf = (pool) => pool.map((rows) => new Set(rows).size);
const drawing = (weightOf) => ({ random: randomStream("draw"), weightOf });
const activeOn = (stack, pool) => new ActiveSample(parseStack(stack), () => pool, randomStream("rows"));

describe("a sampler", () => {
  test("SBS draws equally from each class, and the others make up for a small one", () => {
    expect(sizesOf(samplers.sbs(poolWith(900, 100, 500), 90, drawing()))).toEqual([30, 30, 30]);
    expect(sizesOf(samplers.sbs(poolWith(900, 10, 500), 90, drawing()))).toEqual([40, 10, 40]);
  });

  test("RSS gives every row the same chance", () => {
    const [pool, context, counts] = [poolWith(150, 50), drawing(), new Map()];
    for (let draw = 0; draw < 2000; draw++) {
      const rows = samplers.rss(pool, 50, context).flatMap((own) => [...own]);
      expect(new Set(rows).size).toBe(50);
      for (const row of rows) counts.set(row, (counts.get(row) ?? 0) + 1);
    }
    expect(counts.size).toBe(200);
    for (const count of counts.values()) expect(Math.abs(count - 500)).toBeLessThan(80);
  });

  test("DSS takes the heaviest rows of each class", () => {
    const drawn = samplers.dss(
      poolWith(50, 20),
      8,
      drawing((row) => row),
    );
    expect(drawn.map((rows) => [...rows.sort()])).toEqual([
      [46, 47, 48, 49],
      [10_016, 10_017, 10_018, 10_019],
    ]);
  });

  test.each(Object.keys(samplers))("%s loses no rare class, and takes a small pool whole", (name) => {
    const context = drawing(() => 0);
    expect(sizesOf(samplers[name](poolWith(9000, 2), 20, context))).toEqual([18, 2]);
    expect(sizesOf(samplers[name](poolWith(9, 5), 200, context))).toEqual([9, 5]);
  });

  test("rows outside the training set, and rows that weigh nothing, are never in the pool", () => {
    const target = { classes: ["a", "b"], values: [0, 1, 0, 1, 0] };
    const pool = poolOf({ target, labelled: Int32Array.of(0, 1, 2, 3), weights: [1, 1, 0, 2, 1] });
    expect(pool.map((rows) => [...rows])).toEqual([[0], [1, 3]]);
  });
});

describe("a stack", () => {
  test("each level is drawn from the one above, at its own period or when that one is renewed", () => {
    const active = activeOn("sbs:400:7,rss:200:5,rss:100:3,rss:20:2", poolWith(3000, 1000));
    const renewals = [[], [], [], []];
    for (let generation = 1; generation <= 10; generation++) {
      const before = [...active.state().pools];
      active.advance(generation);
      active.state().pools.forEach((pool, level, pools) => {
        if (pool !== before[level]) renewals[level].push(generation);
        if (level > 0) expect(pool[0].every((row) => pools[level - 1][0].includes(row))).toBe(true);
      });
    }
    expect(renewals).toEqual([[7], [5, 7, 10], [3, 5, 6, 7, 9, 10], [2, 3, 4, 5, 6, 7, 8, 9, 10]]);
  });

  test("under DSS a missed row stays until it is solved, and age brings every other row its turn", () => {
    const active = activeOn("sbs:40:100,dss:10:1", poolWith(100));
    const [hard] = active.sample.rows;
    const seen = new Set();
    for (let generation = 1; generation <= 6; generation++) {
      expect(active.sample.rows).toContain(hard);
      for (const row of active.sample.rows) seen.add(row);
      active.advance(
        generation,
        active.sample.rows.map((row) => (row === hard ? 200 : 0)),
      );
    }
    expect(seen.size).toBe(40);
    active.advance(7, new Int32Array(10));
    expect(active.sample.rows).not.toContain(hard);
  });

  test.each(["3l-rss-dss", "dss:50:1"])("%s goes on alike from its stored state", (stack) => {
    const pool = poolWith(3000, 1500, 40);
    const straight = activeOn(stack, pool);
    let resumed = activeOn(stack, pool);
    for (let generation = 1; generation <= 35; generation++) {
      resumed = new ActiveSample(parseStack(stack), () => pool, asStored(resumed.state()));
      for (const active of [straight, resumed])
        active.advance(
          generation,
          active.sample.rows.map((row) => row % 90),
        );
      expect(resumed.sample).toEqual(straight.sample);
    }
  });

  test("the block's period can be replaced", () => {
    expect(parseStack("2l-dss", 50)).toEqual([
      { sampler: "sbs", size: 2000, period: 50 },
      { sampler: "dss", size: 200, period: 1 },
    ]);
  });

  test.each([
    ["2l-xss", "Choose one of none, 2l-rss"],
    ["constructor", "SAMPLER:SIZE:PERIOD"],
    ["rss:100:0", "SAMPLER:SIZE:PERIOD"],
    ["rss:100:5,dss:200:1", "from the largest down"],
  ])("%s is refused", (stack, remedy) => {
    expect(() => parseStack(stack)).toThrow(remedy);
  });
});
