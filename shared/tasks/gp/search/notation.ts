// Formulas as text.

import { type Notation, PRODUCT, treeText } from "../../../core/programs/notation.ts";
import type { Tree } from "../../../core/programs/tree.ts";
import type { Formula } from "./formula.ts";
import type { Input } from "./inputs.ts";

/** The intercept and then each term, with its sign in front. */
export function formulaLines({ intercept, terms }: Formula, notation: Notation): string[] {
  const { number = String, signs } = notation;
  const factorOf = (tree: Tree, least: number): string =>
    notation.factor?.(treeText(tree, notation)) ?? treeText(tree, notation, least);
  if (intercept === 0 && terms.length === 1 && terms[0].weight === 1)
    return [treeText(terms[0].tree, notation)];
  const lines = terms.map(({ weight, tree }) => {
    const size = Math.abs(weight);
    const text =
      size === 1
        ? factorOf(tree, PRODUCT)
        : `${number(size)} ${signs.multiply ?? "*"} ${factorOf(tree, PRODUCT + 1)}`;
    return `${weight < 0 ? "-" : "+"} ${text}`;
  });
  return intercept === 0 && lines.length > 0
    ? lines.with(0, lines[0].replace(/^\+ |(?<=^-) /, ""))
    : [number(intercept), ...lines];
}

const PLAIN_NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;

export function columnText(name: string): string {
  return PLAIN_NAME.test(name) ? name : `\`${JSON.stringify(name).slice(1, -1).replaceAll("`", "``")}\``;
}

export function inputText(input: Input): string {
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
    signs: {
      add: "+",
      subtract: "-",
      multiply: "*",
      divide: "/",
      above: ">",
      and: "and",
      or: "or",
      power: "^",
    },
    nameOf: (operator) => operator,
  };
}
