// Koza, Genetic Programming (1992): ramped half-and-half starts, and variation by whole subtrees.
import { exp } from "../numeric/portable-math.ts";
import { type Random, randomIndex, randomNormal } from "../numeric/random.ts";
import type { SearchSpace } from "../optimizers/optimizer.ts";
import {
  depthOf,
  isCall,
  isInput,
  MOST_DEPTH,
  nodesOf,
  OPERATORS,
  type Operator,
  replaceAt,
  rounded,
  sizeOf,
  type Tree,
} from "./tree.ts";

/** What trees are made of. */
export interface Grammar {
  inputs: number;
  operators: readonly Operator[];
  /** A value that the input has in some row. */
  drawValue(input: number, random: Random): number;
  /** The greatest depth of a first generation's trees. */
  depth: number;
  maxNodes: number;
}

/** Makes a branch to put in the place of `node`. */
export type Mutation = (node: Tree, grammar: Grammar, random: Random) => Tree;

/** The share of leaves that are constants. */
const CONSTANT_SHARE = 0.3;
/** Half of the constants are values from the table. The others are uniform within ± this. */
const CONSTANT_RANGE = 2;
/** The chance that a branch ends early, in a tree that is not grown to its full depth. */
const LEAF_SHARE = 0.3;
const MUTANT_DEPTH = 2;
/** A nudge's relative size is log-uniform, from e to the minus this up to 1. */
const NUDGE_LOG_RANGE = 5;
/** These compare their operands, so a constant beside an input is drawn from that input's values. */
const COMPARING = new Set<Operator>(["subtract", "min", "max", "above"]);

export function pick<Item>(items: readonly Item[], random: Random): Item {
  return items[randomIndex(random, items.length)];
}

function drawLeaf(grammar: Grammar, random: Random): Tree {
  const input = randomIndex(random, grammar.inputs);
  if (random() >= CONSTANT_SHARE) return { input };
  return rounded(random() < 0.5 ? grammar.drawValue(input, random) : CONSTANT_RANGE * (2 * random() - 1));
}

function callOf(operator: Operator, operands: Tree[], grammar: Grammar, random: Random): Tree {
  const input = operands.find(isInput);
  if (!input || !COMPARING.has(operator)) return { operator, operands };
  const onScale = (operand: Tree): Tree =>
    typeof operand === "number" ? rounded(grammar.drawValue(input.input, random)) : operand;
  return { operator, operands: operands.map(onScale) };
}

/** With a `leafShare` of 0, every branch reaches the full depth. */
function grow(depth: number, leafShare: number, grammar: Grammar, random: Random): Tree {
  if (depth === 0) return drawLeaf(grammar, random);
  const operator = pick(grammar.operators, random);
  const operands: Tree[] = [];
  while (operands.length < OPERATORS[operator]) {
    operands.push(grow(random() < leafShare ? 0 : depth - 1, leafShare, grammar, random));
  }
  return callOf(operator, operands, grammar, random);
}

export const regrow: Mutation = (_node, grammar, random) =>
  grow(randomIndex(random, MUTANT_DEPTH + 1), LEAF_SHARE, grammar, random);

/** The node becomes an operand of a new call. */
export const wrap: Mutation = (node, grammar, random) => {
  const operator = pick(grammar.operators, random);
  const place = randomIndex(random, OPERATORS[operator]);
  const operands: Tree[] = [];
  while (operands.length < OPERATORS[operator]) {
    operands.push(operands.length === place ? node : grow(randomIndex(random, 2), 0, grammar, random));
  }
  return callOf(operator, operands, grammar, random);
};

/** A call is replaced by one of its operands. */
export const shrink: Mutation = (node, grammar, random) =>
  isCall(node) ? pick(node.operands, random) : drawLeaf(grammar, random);

/** The least change: a constant moves by a step of any scale, and another node is swapped for one of its kind. */
export const nudge: Mutation = (node, grammar, random) => {
  if (typeof node === "number")
    return rounded(node + (node || 1) * exp(-NUDGE_LOG_RANGE * random()) * randomNormal(random));
  if (isInput(node)) return { input: randomIndex(random, grammar.inputs) };
  const alike = grammar.operators.filter((name) => OPERATORS[name] === node.operands.length);
  return { operator: pick(alike, random), operands: node.operands };
};

/** A whole tree counts as one gene, so the mutation rate is the chance that a child mutates. */
export function treeSpace(grammar: Grammar, mutations: Mutation[]): SearchSpace<Tree> {
  const { maxNodes } = grammar;
  const fits = (tree: Tree): boolean =>
    sizeOf(tree) <= maxNodes && (maxNodes <= MOST_DEPTH || depthOf(tree) <= MOST_DEPTH);

  /** Returns the parent if the child would be too large. */
  function vary(parent: Tree, random: Random, branchFor: (node: Tree) => Tree): Tree {
    const nodes = nodesOf(parent);
    const position = randomIndex(random, nodes.length);
    const child = replaceAt(parent, position, branchFor(nodes[position]));
    return fits(child) ? child : parent;
  }

  return {
    size: 1,
    sample(random) {
      for (let depth = 1 + randomIndex(random, grammar.depth); ; depth--) {
        const tree = grow(depth, random() < 0.5 ? 0 : LEAF_SHARE, grammar, random);
        if (fits(tree)) return tree;
      }
    },
    crossover: (first, second, random) => vary(first, random, () => pick(nodesOf(second), random)),
    mutate: (tree, rate, random) =>
      random() < rate ? vary(tree, random, (node) => pick(mutations, random)(node, grammar, random)) : tree,
  };
}
