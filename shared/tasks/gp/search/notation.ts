// Formulas as text. People and Python read the same expressions, and differ in the leaves and a few calls.
import type { Formula } from "./formula.ts";
import type { Input } from "./inputs.ts";
import { isCall, isInput, type Operator, type Tree } from "./tree.ts";

export interface Notation {
  input(position: number): string;
  /** The operators that stand between their operands. Any other is written as a call. */
  signs: Partial<Record<Operator, string>>;
  nameOf(operator: Operator): string;
  /** Wraps a tree that a weight multiplies, in place of brackets. */
  factor?(tree: string): string;
}

const [LOOSEST, SUM, PRODUCT] = [0, 1, 2];
const BINDING: Partial<Record<Operator, number>> = {
  add: SUM,
  subtract: SUM,
  multiply: PRODUCT,
  divide: PRODUCT,
};

/** `least` is how tightly the expression must bind to go without brackets. */
function treeText(tree: Tree, notation: Notation, least = LOOSEST): string {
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

/** The intercept and then each term, with its sign in front. */
export function formulaLines({ intercept, terms }: Formula, notation: Notation): string[] {
  if (intercept === 0 && terms.length === 1 && terms[0].weight === 1)
    return [treeText(terms[0].tree, notation)];
  const factorOf = (tree: Tree): string =>
    notation.factor?.(treeText(tree, notation)) ?? treeText(tree, notation, PRODUCT + 1);
  const lines = terms.map(
    ({ weight, tree }) => `${weight < 0 ? "-" : "+"} ${Math.abs(weight)} * ${factorOf(tree)}`,
  );
  return [String(intercept), ...lines];
}

const PLAIN_NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;

export function columnText(name: string): string {
  return PLAIN_NAME.test(name) ? name : `\`${JSON.stringify(name).slice(1, -1).replaceAll("`", "``")}\``;
}

function inputText(input: Input): string {
  const column = columnText(input.column);
  if ("fill" in input)
    return input.origin ? `(${column} ${input.origin < 0 ? "+" : "-"} ${Math.abs(input.origin)})` : column;
  if ("word" in input) return `(${column} has ${JSON.stringify(input.word)})`;
  if ("otherThan" in input) return `(${column} is rare)`;
  return `(${column} is ${input.level === null ? "blank" : JSON.stringify(input.level)})`;
}

/** In the columns' own names. */
export function readableNotation(inputs: Input[]): Notation {
  return {
    input: (position) => inputText(inputs[position]),
    signs: { add: "+", subtract: "-", multiply: "*", divide: "/", above: ">", and: "and", or: "or" },
    nameOf: (operator) => operator,
  };
}
