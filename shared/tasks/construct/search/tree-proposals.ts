// Every one-step formula over the best operands. The best of them are where evolution starts.

import { thinned, variance } from "../../../core/numeric/arrays.ts";
import type { Random } from "../../../core/numeric/random.ts";
import type { SearchSpace } from "../../../core/optimizers/optimizer.ts";
import type { Grammar, Mutation } from "../../../core/programs/space.ts";
import { nudge, pick, treeSpace } from "../../../core/programs/space.ts";
import type { Operator, Tree } from "../../../core/programs/tree.ts";
import { isInput, rounded } from "../../../core/programs/tree.ts";
import type { LeafEvaluator } from "./screens.ts";

/** The quantiles at which hinges and steps are tried. */
const KNOTS = [0.03, 0.1, 0.25, 0.4, 0.6, 0.75, 0.9, 0.97];
const SAMPLED_VALUES = 200;
/** Columns whose spreads are within this factor may share a unit, and are also added as they are. */
const LIKE_SPREADS = 8;
/** Beyond this factor, they are also added after scaling to one spread. */
const UNLIKE_SPREADS = 1.5;

/** A tree, with its values on a few rows in ascending order. */
export interface Operand {
  tree: Tree;
  sample: Float32Array;
}

export const call = (operator: Operator, ...operands: Tree[]): Tree => ({ operator, operands });

export function operandOf(tree: Tree, evaluator: LeafEvaluator): Operand {
  return { tree, sample: thinned(evaluator.run(tree), SAMPLED_VALUES).sort() };
}

export function isFlag({ sample }: Operand): boolean {
  return new Set(sample).size <= 2;
}

/** At most a sixteenth of its values are 0 or less, so it can be a divisor. */
function isMostlyPositive({ sample }: Operand): boolean {
  return sample[sample.length >> 4] > 0;
}

/** The ways to join two numbers. A tree cannot tell a / b from b / a, but a linear model can. */
export function pairings(first: Operand, second: Operand, forTrees: boolean): Tree[] {
  const [a, b] = [first.tree, second.tree];
  if (!forTrees)
    return [
      call("multiply", a, b),
      ...(isMostlyPositive(second) ? [call("divide", a, b)] : []),
      ...(isMostlyPositive(first) ? [call("divide", b, a)] : []),
    ];
  const ratio = Math.sqrt(variance(first.sample) / variance(second.sample));
  const others = [
    ...(ratio < LIKE_SPREADS && ratio > 1 / LIKE_SPREADS ? [b] : []),
    ...(Number.isFinite(ratio) && (ratio > UNLIKE_SPREADS || ratio < 1 / UNLIKE_SPREADS) && ratio > 0
      ? [call("multiply", rounded(ratio, 2), b)]
      : []),
  ];
  const quotient =
    isMostlyPositive(second) || !isMostlyPositive(first) ? call("divide", a, b) : call("divide", b, a);
  return [
    call("multiply", a, b),
    quotient,
    ...others.flatMap((other) => [call("add", a, other), call("subtract", a, other)]),
  ];
}

/** Hinges, steps, a logarithm and a square, which a linear model cannot make itself. */
export function curves({ tree, sample }: Operand): Tree[] {
  const knots = [...new Set(KNOTS.map((share) => rounded(sample[Math.floor(share * sample.length)], 3)))];
  return [
    ...knots.flatMap((knot) => [
      call("max", call("subtract", tree, knot), 0),
      call("max", call("subtract", knot, tree), 0),
      call("above", tree, knot),
    ]),
    ...(sample[0] > 0 ? [call("log", tree)] : sample[0] === 0 ? [call("log", call("add", tree, 1))] : []),
    call("multiply", tree, tree),
  ];
}

/** Grows the seed: a node is joined to a leaf, or a number is moved, or a leaf is swapped or dropped. */
export function spaceAround(seed: Tree, leaves: number[], grammar: Grammar): SearchSpace<Tree> {
  const drawLeaf = (random: Random): Tree => ({ input: pick(leaves, random) });
  const extend: Mutation = (node, { operators }, random) => {
    if (typeof node === "number") return node;
    const [operator, leaf] = [pick(operators, random), drawLeaf(random)];
    return call(operator, node, leaf);
  };
  const adjust: Mutation = (node, own, random) => {
    if (typeof node === "number") return rounded(nudge(node, own, random) as number, 3);
    return isInput(node) ? drawLeaf(random) : pick(node.operands, random);
  };
  const space = treeSpace(grammar, [extend, extend, adjust]);
  return { ...space, sample: (random) => space.mutate(seed, 0.9, random) };
}
