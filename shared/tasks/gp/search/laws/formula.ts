// From the normal form to trees, and back.
import {
  FLOAT_DIGITS,
  GREATEST_EXPONENT,
  isCall,
  isInput,
  rounded,
  sizeOf,
  type Tree,
} from "../../../../core/programs/tree.ts";
import type { Formula } from "../formula.ts";
import {
  type Factor,
  FUNCTIONS,
  factorsIn,
  type LawFunction,
  normalised,
  type Product,
  productsIn,
  type Sum,
  scaled,
} from "./expression.ts";

const productOf = (trees: Tree[]): Tree =>
  trees.reduce((first, second) => ({ operator: "multiply", operands: [first, second] }));

function factorTree({ input, call, sum, power }: Factor, digits: number): Tree {
  const inner: Tree = sum ? sumTree(sum, digits) : { input: input as number };
  const base: Tree = call && call !== "group" ? { operator: call, operands: [inner] } : inner;
  const whole = Math.abs(Number.isInteger(power) ? power : 2 * power);
  const raised: Tree = whole > 1 ? { operator: "power", operands: [base, whole] } : base;
  return Number.isInteger(power) ? raised : { operator: "sqrt", operands: [raised] };
}

function productTree({ weight, factors }: Product, digits: number): Tree {
  const [above, below] = [1, -1].map((sign) =>
    factors.filter(({ power }) => sign * power > 0).map((factor) => factorTree(factor, digits)),
  );
  const top = productOf(weight === 1 && above.length > 0 ? above : [rounded(weight, digits), ...above]);
  return below.length > 0 ? { operator: "divide", operands: [top, productOf(below)] } : top;
}

function sumTree(sum: Sum, digits: number): Tree {
  const [first, ...others] = sum.toSorted((a, b) => +(a.weight < 0) - +(b.weight < 0));
  return others.reduce(
    (tree: Tree, { weight, factors }) => ({
      operator: weight < 0 ? "subtract" : "add",
      operands: [tree, productTree({ weight: Math.abs(weight), factors }, digits)],
    }),
    productTree(first, digits),
  );
}

/** `digits` are those of the constants inside its trees. */
export function formulaOf(sum: Sum, digits = FLOAT_DIGITS): Formula {
  const inner = Math.min(FLOAT_DIGITS, digits);
  return {
    intercept: sum.find(({ factors }) => factors.length === 0)?.weight ?? 0,
    terms: sum.flatMap(({ weight, factors }) =>
      factors.length > 0 ? { weight, tree: productTree({ weight: 1, factors }, inner) } : [],
    ),
    threshold: 0,
  };
}

const productWith = (...factors: Factor[]): Sum => [{ weight: 1, factors }];
const raised = (sum: Sum, power: number): Factor => ({ call: "group", sum, power });

/** Absent where the tree compares or chooses. */
function sumOf(tree: Tree): Sum | undefined {
  if (isInput(tree)) return productWith({ input: tree.input, power: 1 });
  if (!isCall(tree)) return [{ weight: tree, factors: [] }];
  const { operator, operands } = tree;
  const [first, second = first] = operands.map((operand) => sumOf(operand) ?? null);
  if (!first || !second) return undefined;
  if (operator === "add" || operator === "subtract")
    return [...first, ...scaled(second, operator === "add" ? 1 : -1)];
  if (operator === "multiply" || operator === "divide")
    return productWith(raised(first, 1), raised(second, operator === "divide" ? -1 : 1));
  if (operator === "sqrt" || operator === "power")
    return productWith(raised(first, operator === "sqrt" ? 0.5 : second[0].weight));
  return operator in FUNCTIONS
    ? productWith({ call: operator as LawFunction, sum: first, power: 1 })
    : undefined;
}

/** Rewrites each arithmetic subtree in the normal form, where that is shorter. */
export function simplified(tree: Tree): Tree {
  if (!isCall(tree)) return tree;
  const byParts = { operator: tree.operator, operands: tree.operands.map(simplified) };
  const sum = sumOf(byParts);
  const normal = sum && normalised(sum);
  const isWritable =
    normal &&
    productsIn(normal).every(({ weight }) => Number.isFinite(weight)) &&
    factorsIn(normal).every(
      ({ power }) => Number.isInteger(2 * power) && Math.abs(2 * power) <= GREATEST_EXPONENT,
    );
  const rewritten = isWritable ? (normal.length > 0 ? sumTree(normal, FLOAT_DIGITS) : 0) : byParts;
  return sizeOf(rewritten) < sizeOf(byParts) ? rewritten : byParts;
}
