// A formula as SymPy and as LaTeX. Both are its plain mathematics, without the evaluator's protected operators.
import type { Recipe } from "../../core/chain/recipe.ts";
import type { Notation } from "../../core/programs/notation.ts";
import type { Operator } from "../../core/programs/tree.ts";
import { literal } from "../../export/python.ts";
import type { GpStep } from "./search/index.ts";
import { formulaLines, inputText } from "./search/notation.ts";

const indicator = (condition: string): string => `Piecewise((1, ${condition}), (0, True))`;

const SYMPY_CALLS: Notation["calls"] = {
  above: ([a, b]) => indicator(`Gt(${a}, ${b})`),
  and: ([a, b]) => indicator(`Gt(${a}, 0) & Gt(${b}, 0)`),
  or: ([a, b]) => indicator(`Gt(${a}, 0) | Gt(${b}, 0)`),
  not: ([a]) => indicator(`Le(${a}, 0)`),
  if: ([a, b, c]) => `Piecewise((${b}, Gt(${a}, 0)), (${c}, True))`,
};
const SYMPY_NAMES: Partial<Record<Operator, string>> = { min: "Min", max: "Max", abs: "Abs" };

export function toSympy({ inputs, formulas }: GpStep, { target }: Recipe): string {
  const notation: Notation = {
    input(position) {
      const input = inputs[position];
      return "fill" in input && input.origin ? `(x${position} - ${input.origin})` : `x${position}`;
    },
    signs: { add: "+", subtract: "-", multiply: "*", divide: "/", power: "**" },
    nameOf: (operator) => SYMPY_NAMES[operator] ?? operator,
    calls: SYMPY_CALLS,
  };
  const symbols = inputs.map(
    (input, at) =>
      `x${at} = Symbol(${literal("fill" in input ? input.column : inputText(input)).format()}, real=True)`,
  );
  const entries = formulas.map((formula) => {
    const name = literal(formula.label === undefined ? target.name : target.classes[formula.label]).format();
    return `    ${name}: S(\n        ${formulaLines(formula, notation).join("\n        ")}\n    ),`;
  });
  const about = target.classes.length > 0 ? "Each class's score" : "The prediction";
  return [
    `"""${about}, written by evoprep from a recipe. A test of a category is a symbol that is 1 or 0."""\n`,
    "from sympy import Abs, Gt, Le, Max, Min, Piecewise, S, Symbol, cos, exp, log, sin, sqrt, tanh\n",
    ...symbols,
    "\nFORMULAS = {",
    ...entries,
    "}\n",
  ].join("\n");
}

const LATEX_ESCAPES: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "^": "\\textasciicircum{}",
  "~": "\\textasciitilde{}",
};

function latexText(text: string): string {
  return `\\text{${text.replace(/\s|\p{Cc}/gu, " ").replace(/[\\^~{}$&#_%]/g, (mark) => LATEX_ESCAPES[mark] ?? `\\${mark}`)}}`;
}

const bracketed = (text: string): string => `\\left(${text}\\right)`;

export function toLatex({ inputs, formulas }: GpStep, { target }: Recipe): string {
  const notation: Notation = {
    input(position) {
      const input = inputs[position];
      return latexText("fill" in input && !input.origin ? input.column : inputText(input));
    },
    number: (value) => String(value).replace(/e\+?(-?\d+)/, " \\cdot 10^{$1}"),
    signs: { add: "+", subtract: "-", multiply: "\\cdot", above: ">", and: "\\land", or: "\\lor" },
    nameOf: (operator) => `\\operatorname{${operator}}`,
    brackets: bracketed,
    calls: {
      divide: ([a, b]) => `\\frac{${a}}{${b}}`,
      sqrt: ([a]) => `\\sqrt{${a}}`,
      abs: ([a]) => `\\left|${a}\\right|`,
      power: ([a, b]) => `${/^\\text\{[^{}]*\}$/.test(a) ? a : bracketed(a)}^{${b}}`,
    },
  };
  const rows = formulas.map((formula) => {
    const name = formula.label === undefined ? target.name : `score(${target.classes[formula.label]})`;
    return `${latexText(name)} ={} & ${formulaLines(formula, notation).join(" \\\\\n  & ")}`;
  });
  return `\\begin{align*}\n${rows.join(" \\\\\n")}\n\\end{align*}\n`;
}
