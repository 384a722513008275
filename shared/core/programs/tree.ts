/** Each operator's number of operands. numeric/kernels/programs.ts defines them, in this order. */
export const OPERATORS = {
  add: 2,
  subtract: 2,
  multiply: 2,
  divide: 2,
  min: 2,
  max: 2,
  above: 2,
  and: 2,
  or: 2,
  not: 1,
  abs: 1,
  sqrt: 1,
  log: 1,
  if: 3,
  exp: 1,
  sin: 1,
  cos: 1,
  tanh: 1,
  /** Its second operand is a whole number, from 2 to `GREATEST_EXPONENT`. */
  power: 2,
} as const;

export type Operator = keyof typeof OPERATORS;

export const OPERATOR_NAMES = Object.keys(OPERATORS) as Operator[];

/** What trees are grown from, unless the user chooses. */
export const USUAL_OPERATORS = OPERATOR_NAMES.slice(0, OPERATOR_NAMES.indexOf("exp"));
export const GREATEST_EXPONENT = 12;

export interface Call {
  operator: Operator;
  operands: Tree[];
}

/** A constant, a position in a list of inputs, or a call. Trees never change, so they share their branches. */
export type Tree = number | { input: number } | Call;

/** Inputs, constants, products and quotients are held within this, so no sum of a tree's nodes overflows. */
export const GREATEST_SIZE = 1e30;
/** A divisor or a logarithm's operand that is smaller than this counts as 0. */
export const LEAST_SIZE = 1e-30;
/** Stored data nests two levels for each of a tree's, and may nest 100 deep. */
export const MOST_DEPTH = 17;
/** A 32-bit float is accurate to about this many significant digits. */
export const FLOAT_DIGITS = 7;
/** This many identify any 32-bit float exactly. */
export const EXACT_FLOAT_DIGITS = 9;

export function bounded(value: number): number {
  return Math.max(-GREATEST_SIZE, Math.min(GREATEST_SIZE, value));
}

/** The value as a tree's constant: bounded, and with `digits` significant digits. */
export function rounded(value: number, digits = 6): number {
  return Number(bounded(value).toPrecision(digits));
}

export function isCall(tree: Tree): tree is Call {
  return typeof tree === "object" && "operator" in tree;
}

export function isInput(tree: Tree): tree is { input: number } {
  return typeof tree === "object" && "input" in tree;
}

export function sizeOf(tree: Tree): number {
  let size = 1;
  if (isCall(tree)) for (let at = 0; at < tree.operands.length; at++) size += sizeOf(tree.operands[at]);
  return size;
}

export function depthOf(tree: Tree): number {
  let depth = 0;
  if (isCall(tree)) for (const operand of tree.operands) depth = Math.max(depth, 1 + depthOf(operand));
  return depth;
}

/** Every subtree, each before its own operands. */
export function nodesOf(tree: Tree, nodes: Tree[] = []): Tree[] {
  nodes.push(tree);
  if (isCall(tree)) for (let at = 0; at < tree.operands.length; at++) nodesOf(tree.operands[at], nodes);
  return nodes;
}

/** The tree with `branch` in place of the node at that position of `nodesOf`. */
export function replaceAt(tree: Tree, position: number, branch: Tree): Tree {
  if (position === 0 || !isCall(tree)) return branch;
  const operands = tree.operands.slice();
  for (let at = 0, left = position - 1; left >= 0; at++) {
    const size = sizeOf(operands[at]);
    if (left < size) operands[at] = replaceAt(operands[at], left, branch);
    left -= size;
  }
  return { operator: tree.operator, operands };
}

/** The inputs that any of the trees reads, in ascending order. */
export function inputsUsed(trees: Tree[]): number[] {
  const used = trees.flatMap((tree) => nodesOf(tree).filter(isInput)).map(({ input }) => input);
  return [...new Set(used)].sort((a, b) => a - b);
}

export function withInputs(tree: Tree, inputOf: (input: number) => number): Tree {
  if (isCall(tree))
    return { ...tree, operands: tree.operands.map((operand) => withInputs(operand, inputOf)) };
  return isInput(tree) ? { input: inputOf(tree.input) } : tree;
}

/** The same tree over a shorter list of inputs, which `used` picks from the old one. */
export function renumbered(tree: Tree, used: number[]): Tree {
  return withInputs(tree, (input) => used.indexOf(input));
}
