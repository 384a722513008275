// Small changes to a finished tree, each kept only if the loss allows it.
import type { Objective } from "../search/evaluation.ts";
import type { Evaluator } from "./evaluator.ts";
import { EXACT_FLOAT_DIGITS, isCall, nodesOf, replaceAt, rounded, sizeOf, type Tree } from "./tree.ts";

/** Shares of a constant by which it is moved, from coarse to fine. */
const STEPS = [0.5, 0.15, 0.05, 0.015, 0.005];
const MOST_STEPS = 4;
/** Rounding may raise the loss by this share, and tuning must lower it by as much. */
const TOLERANCE = 1e-4;

/** A tree and its loss, with a count of the trees that were scored on the way. */
export class Refinement {
  tree: Tree;
  loss: number;
  evaluations = 0;
  private readonly objective: Objective<Tree>;

  /** Starts from the best of the trees; the smallest wins a tie. */
  constructor(trees: Tree[], objective: Objective<Tree>) {
    this.objective = objective;
    this.tree = trees[0];
    this.loss = Infinity;
    for (const tree of trees.toSorted((a, b) => sizeOf(b) - sizeOf(a))) this.offer(tree, this.loss);
  }

  /**
   * Replaces calls by one of their operands, or by a constant, while the loss does not rise. That covers
   * identities such as x − x and 1 · x, and branches that no row takes, with no list of rules.
   */
  simplify(evaluator: Evaluator): this {
    for (let position = 0; position < sizeOf(this.tree);) {
      const node = nodesOf(this.tree)[position];
      const simpler = isCall(node)
        ? [rounded(evaluator.run(node)[0], EXACT_FLOAT_DIGITS), ...node.operands]
        : [];
      const changed = simpler.some((branch) => this.offer(replaceAt(this.tree, position, branch), this.loss));
      position = changed ? 0 : position + 1;
    }
    return this;
  }

  /** A pattern search along each constant in turn. It needs no slope, so it moves thresholds too. */
  tuneConstants(): this {
    for (const position of this.constantPositions()) {
      for (const step of STEPS.flatMap((size) => [size, -size])) {
        for (let taken = 0; taken < MOST_STEPS; taken++) {
          const value = nodesOf(this.tree)[position] as number;
          const moved = replaceAt(this.tree, position, rounded(value + step * (value || 1)));
          if (!this.offer(moved, this.loss - Math.abs(this.loss) * TOLERANCE)) break;
        }
      }
    }
    return this;
  }

  /** Gives each constant the fewest digits that do as well. */
  roundConstants(): this {
    for (const position of this.constantPositions()) {
      const value = nodesOf(this.tree)[position] as number;
      for (let digits = 1; rounded(value, digits) !== value; digits++) {
        const shorter = replaceAt(this.tree, position, rounded(value, digits));
        if (this.offer(shorter, this.loss + Math.abs(this.loss) * TOLERANCE)) break;
      }
    }
    return this;
  }

  private constantPositions(): number[] {
    return nodesOf(this.tree).flatMap((node, position) => (typeof node === "number" ? position : []));
  }

  private offer(tree: Tree, mostLoss: number): boolean {
    const loss = this.objective(tree);
    this.evaluations++;
    if (!(loss <= mostLoss)) return false;
    this.tree = tree;
    this.loss = loss;
    return true;
  }
}
