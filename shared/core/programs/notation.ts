// Trees as text. People and Python read the same expressions, and differ in the leaves and a few calls.
import type { Operator, Tree } from "./tree.ts";
import { isCall, isInput } from "./tree.ts";

export interface Notation {
  input(position: number): string;
  /** The operators that stand between their operands. Any other is written as a call. */
  signs: Partial<Record<Operator, string>>;
  nameOf(operator: Operator): string;
  /** Wraps a tree that a weight multiplies, in place of brackets. */
  factor?(tree: string): string;
}

export const [LOOSEST, SUM, PRODUCT] = [0, 1, 2];
const BINDING: Partial<Record<Operator, number>> = {
  add: SUM,
  subtract: SUM,
  multiply: PRODUCT,
  divide: PRODUCT,
};

/** `least` is how tightly the expression must bind to go without brackets. */
export function treeText(tree: Tree, notation: Notation, least = LOOSEST): string {
  if (isInput(tree)) return notation.input(tree.input);
  if (!isCall(tree)) return String(tree);
  const { operator, operands } = tree;
  const sign = notation.signs[operator];
  if (!sign)
    return `${notation.nameOf(operator)}(${operands.map((each) => treeText(each, notation)).join(", ")})`;
  const binding = BINDING[operator] ?? LOOSEST;
  const left = treeText(operands[0], notation, Math.max(binding, SUM));
  const text = `${left} ${sign} ${treeText(operands[1], notation, binding + 1)}`;
  return binding < least ? `(${text})` : text;
}
