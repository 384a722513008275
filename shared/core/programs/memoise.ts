import type { Objective } from "../search/evaluation.ts";
import { isCall, type Tree } from "./tree.ts";

const MOST_REMEMBERED = 50_000;

function hashOf(tree: Tree): number {
  if (typeof tree === "number") return (tree * 1_000_003) | 0;
  if (!isCall(tree)) return tree.input + 1;
  const { operator, operands } = tree;
  let hash = 128 * operator.charCodeAt(0) + operator.charCodeAt(1);
  for (let at = 0; at < operands.length; at++) {
    hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + hashOf(operands[at]);
  }
  // V8 holds a number this small without allocating.
  return (hash >> 2) ^ (hash & 3);
}

function areEqual(first: Tree, second: Tree): boolean {
  if (first === second) return true;
  if (typeof first === "number" || typeof second === "number") return false;
  if (!isCall(first)) return !isCall(second) && first.input === second.input;
  if (!isCall(second) || first.operator !== second.operator) return false;
  return first.operands.every((operand, at) => areEqual(operand, second.operands[at]));
}

/** Most of a population's trees have been scored before. Of two with one hash, the later is kept. */
export function memoised(objective: Objective<Tree>): Objective<Tree> {
  const scored = new Map<number, { tree: Tree; loss: number }>();
  return (tree) => {
    const hash = hashOf(tree);
    const known = scored.get(hash);
    if (known && areEqual(known.tree, tree)) return known.loss;
    if (scored.size === MOST_REMEMBERED) scored.clear();
    const loss = objective(tree);
    scored.set(hash, { tree, loss });
    return loss;
  };
}
