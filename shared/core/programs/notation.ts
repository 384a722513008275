// Trees as text. The readable, Python and LaTeX notations differ only in their leaves, signs and calls.
import { isCall, isInput, type Operator, type Tree } from "./tree.ts";

export interface Notation {
  input(position: number): string;
  /** The operators that stand between their operands. Any other is written as a call. */
  signs: Partial<Record<Operator, string>>;
  nameOf(operator: Operator): string;
  /** Calls that are written in a way of their own. */
  calls?: Partial<Record<Operator, (operands: string[]) => string>>;
  number?(value: number): string;
  brackets?(text: string): string;
  /** Wraps a tree that a weight multiplies, in place of brackets. */
  factor?(tree: string): string;
}

export const [LOOSEST, SUM, PRODUCT, POWER] = [0, 1, 2, 3];
const BINDING: Partial<Record<Operator, number>> = {
  add: SUM,
  subtract: SUM,
  multiply: PRODUCT,
  divide: PRODUCT,
  power: POWER,
};

/** `least` is how tightly the expression must bind to go without brackets. */
export function treeText(tree: Tree, notation: Notation, least = LOOSEST): string {
  if (isInput(tree)) return notation.input(tree.input);
  const { number = String, brackets = (text: string): string => `(${text})` } = notation;
  if (!isCall(tree)) return number(tree);
  const { operator, operands } = tree;
  const sign = notation.signs[operator];
  if (!sign) {
    const texts = operands.map((each) => treeText(each, notation));
    return notation.calls?.[operator]?.(texts) ?? notation.nameOf(operator) + brackets(texts.join(", "));
  }
  const binding = BINDING[operator] ?? LOOSEST;
  const left = treeText(operands[0], notation, binding === POWER ? POWER + 1 : Math.max(binding, SUM));
  const text = [left, sign, treeText(operands[1], notation, binding + 1)].join(binding === POWER ? "" : " ");
  return binding < least ? brackets(text) : text;
}
