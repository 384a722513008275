import { describe, expect, test } from "vitest";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { Evaluator } from "../../../shared/core/programs/evaluator.ts";
import { memoised } from "../../../shared/core/programs/memoise.ts";
import { rangeOf } from "../../../shared/core/programs/ranges.ts";
import { Refinement } from "../../../shared/core/programs/refine.ts";
import { nudge, regrow, shrink, treeSpace, wrap } from "../../../shared/core/programs/space.ts";
import { depthOf, nodesOf, replaceAt, sizeOf, USUAL_OPERATORS } from "../../../shared/core/programs/tree.ts";
import { formulaLines, readableNotation } from "../../../shared/tasks/gp/search/notation.ts";

const call = (operator, ...operands) => ({ operator, operands });
const [x, y, z] = [0, 1, 2].map((input) => ({ input }));
const inputs = ["x", "y", "z"].map((column) => ({ column, fill: 0 }));
const grammar = {
  inputs: 3,
  operators: USUAL_OPERATORS,
  depth: 3,
  maxNodes: 20,
  drawValue: (_input, random) => 10 * random(),
};

function evaluatorOn(columns) {
  const rows = columns[0].length;
  const evaluator = new Evaluator(inputs, { rows });
  evaluator.load(rows, (input, values) => values.set(columns[inputs.indexOf(input)]));
  return evaluator;
}

const [GREATEST, LEAST] = [1e30, 1e-30].map(Math.fround);
const held = (value) => Math.max(-GREATEST, Math.min(GREATEST, value));
const MEANINGS = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => held(a * b),
  divide: (a, b) => (Math.abs(b) < LEAST ? 1 : held(a / b)),
  min: Math.min,
  max: Math.max,
  above: (a, b) => +(a > b),
  and: (a, b) => +(a > 0 && b > 0),
  or: (a, b) => +(a > 0 || b > 0),
  not: (a) => +(a <= 0),
  abs: Math.abs,
  sqrt: (a) => Math.sqrt(Math.abs(a)),
  log: (a) => (Math.abs(a) < LEAST ? 0 : Math.log(Math.abs(a))),
  if: (a, b, c) => (a > 0 ? b : c),
};

function meaningOf(tree, cells) {
  if (typeof tree === "number") return Math.fround(tree);
  if ("input" in tree) return cells[tree.input];
  return Math.fround(MEANINGS[tree.operator](...tree.operands.map((each) => meaningOf(each, cells)))) + 0;
}

describe("the kernels", () => {
  const edges = [0, 1, -1, 0.3, -2.5, 7e5, 1e-20, 1e-40, 1e30, -1e30, 1.0001].map(Math.fround);
  const rows = edges.flatMap((a) => edges.flatMap((b) => edges.map((c) => [a, b, c])));
  const evaluator = evaluatorOn(inputs.map((_, column) => rows.map((cells) => cells[column])));
  const valuesOf = (tree) => Array.from(evaluator.run(tree), (value) => value + 0);

  test.each(USUAL_OPERATORS.filter((name) => name !== "log"))(
    "%s is exact on zeros and extremes",
    (operator) => {
      const tree = call(operator, ...[x, y, z].slice(0, MEANINGS[operator].length));
      expect(valuesOf(tree)).toEqual(rows.map((cells) => meaningOf(tree, cells)));
    },
  );

  test("log is right to six digits, of any sign, and is 0 at 0", () => {
    valuesOf(call("log", x)).forEach((value, row) => {
      const expected = MEANINGS.log(rows[row][0]);
      expect(Math.abs(value - expected)).toBeLessThanOrEqual(1e-6 * Math.abs(expected));
    });
  });

  test.each(["exp", "sin", "cos", "tanh"])(
    "%s is right to six digits, and finite on extremes",
    (operator) => {
      const values = Float32Array.from({ length: 2001 }, (_, at) => (at - 1000) / 16.3);
      evaluatorOn([values])
        .run(call(operator, x))
        .forEach((value, row) => {
          const expected = Math[operator](values[row]);
          expect(Math.abs(value - expected)).toBeLessThan(1e-6 * (operator === "exp" ? expected : 1));
        });
      expect(Math.max(...valuesOf(call(operator, x)).map(Math.abs))).toBeLessThan(
        operator === "exp" ? 1e30 : 1.001,
      );
    },
  );

  test("a power is a repeated product", () => {
    expect(valuesOf(call("power", x, 3))).toEqual(valuesOf(call("multiply", call("multiply", x, x), x)));
  });

  test("a tree's range holds all its values, and there is none where it could leave an operator's domain", () => {
    const random = randomStream("ranges");
    const ranges = [
      [1, 2],
      [-1, 3],
      [0, 1],
    ];
    const own = evaluatorOn(
      ranges.map(([low, high]) => Array.from({ length: 64 }, () => low + (high - low) * random())),
    );
    const space = treeSpace({ ...grammar, operators: [...USUAL_OPERATORS, "sin", "tanh"] }, []);
    for (let trial = 0; trial < 300; trial++) {
      const tree = space.sample(random);
      const [low, high] = rangeOf(tree, ranges) ?? [-Infinity, Infinity];
      const slack = 1e-4 * (1 + Math.abs(low) + Math.abs(high));
      expect(own.run(tree).filter((value) => value < low - slack || value > high + slack)).toHaveLength(0);
    }
    const trees = [
      call("divide", y, x),
      call("divide", x, y),
      call("divide", x, z),
      call("log", z),
      call("sqrt", z),
      call("sqrt", y),
    ];
    expect(trees.map((tree) => Boolean(rangeOf(tree, ranges)))).toEqual([
      true,
      false,
      false,
      false,
      true,
      false,
    ]);
  });

  test("random trees are finite, and mean what their nodes do, on more rows than a tile", () => {
    const random = randomStream("trees");
    const space = treeSpace({ ...grammar, depth: 5, maxNodes: 60 }, []);
    for (let trial = 0; trial < 150; trial++) {
      const tree = space.sample(random);
      const values = valuesOf(tree);
      expect(values.every(Number.isFinite)).toBe(true);
      if (nodesOf(tree).some((node) => node.operator === "log")) continue;
      expect(values.filter((value, row) => value !== meaningOf(tree, rows[row]))).toEqual([]);
    }
  });

  test("a root that was kept is not taken for a logarithm, or for other rows' root", () => {
    const tree = call("subtract", call("sqrt", x), call("multiply", call("log", x), call("sqrt", y)));
    const used = evaluatorOn([[1], [9], []]);
    expect([used.run(tree)[0], used.run(tree)[0]]).toEqual([1, 1]);
    used.load(1, (input, values) => values.set([input.column === "x" ? 16 : 0]));
    expect(used.run(tree)[0]).toBe(4);
  });

  test("rows that were loaded before leave no trace in the sums", () => {
    const used = evaluatorOn([Array(40).fill(1e30), [], []]);
    used.run(x);
    used.load(3, (_input, values) => values.set([1, 2, 4]));
    used.room.weights.fill(1, 0, 3);
    used.room.targets.set([1, 0, -2]);
    used.run(call("multiply", x, x));
    expect(used.moments(1)).toEqual({ centre: 1, sum: 18, squares: 234, products: -30 });
    expect(used.sumWhereTrue()).toBe(-1);
  });
});

describe("the space of trees", () => {
  const space = treeSpace(grammar, [regrow, wrap, shrink, nudge]);

  test("a first generation has every depth up to the limit, and every operator", () => {
    const random = randomStream("start");
    const trees = Array.from({ length: 200 }, () => space.sample(random));
    expect(new Set(trees.map(depthOf))).toEqual(new Set([1, 2, 3]));
    expect(new Set(trees.map(({ operator }) => operator))).toEqual(new Set(USUAL_OPERATORS));
  });

  test("children reach the size limit but never pass it, and parents stay as they were", () => {
    const random = randomStream("breed");
    let [tree, greatest] = [space.sample(random), 0];
    for (let step = 0; step < 2000; step++) {
      const before = JSON.stringify(tree);
      const child = space.mutate(space.crossover(tree, space.sample(random), random), 0.5, random);
      expect(JSON.stringify(tree)).toBe(before);
      greatest = Math.max(greatest, sizeOf(child));
      tree = child;
    }
    expect(greatest).toBe(grammar.maxNodes);
  });

  test("a branch goes to the position that was named", () => {
    const tree = call("if", call("add", x, 1), y, call("abs", z));
    for (let position = 0; position < sizeOf(tree); position++)
      expect(nodesOf(replaceAt(tree, position, 42)).indexOf(42)).toBe(position);
  });
});

describe("refining", () => {
  const random = randomStream("refine");
  const evaluator = evaluatorOn(inputs.map(() => Array.from({ length: 200 }, () => 1 + 9 * random())));
  const refining = (tree, truth) => {
    const wanted = evaluator.run(truth).slice();
    const errorOf = (other) =>
      evaluator.run(other).reduce((total, value, row) => total + Math.abs(value - wanted[row]), 0);
    return new Refinement([tree], errorOf);
  };

  test.each([
    [call("add", call("subtract", y, y), call("multiply", 1, x)), x],
    [call("if", call("above", x, 0), call("abs", y), z), y],
    [call("multiply", x, call("add", 2, 3)), call("multiply", x, 5)],
    [call("divide", x, y), call("divide", x, y)],
  ])("simplifying keeps only what the rows need (%#)", (tree, simple) => {
    expect(refining(tree, tree).simplify(evaluator).tree).toEqual(simple);
  });

  test("tuning moves a threshold to its place, and rounding keeps it there", () => {
    const tuned = refining(call("above", x, 2.34567), call("above", x, 6))
      .tuneConstants()
      .roundConstants();
    expect([tuned.tree, tuned.loss]).toEqual([call("above", x, 6), 0]);
  });
});

test("a formula has the brackets that its order needs, and quotes odd names", () => {
  const named = readableNotation([inputs[0], { column: "a `b`", fill: 0 }, { column: "z", level: null }]);
  const terms = [
    { weight: -2, tree: call("subtract", x, call("subtract", y, call("multiply", x, 3))) },
    { weight: 0.5, tree: call("and", call("above", call("add", x, 1), 2), call("not", z)) },
  ];
  expect(formulaLines({ intercept: 1, terms }, named)).toEqual([
    "1",
    "- 2 * (x - (`a ``b``` - x * 3))",
    "+ 0.5 * ((x + 1 > 2) and not((z is blank)))",
  ]);
});

test("a tree is scored once, and never gets the loss of one that is nearly alike", () => {
  const trees = [call("min", x, 1e-9), call("min", x, 2e-9), call("min", y, 1e-9), call("max", x, 1e-9)];
  let calls = 0;
  const lossOf = memoised(() => ++calls);
  expect(trees.flatMap((tree) => [lossOf(tree), lossOf(structuredClone(tree))])).toEqual([
    1, 1, 2, 2, 3, 3, 4, 4,
  ]);
});
