// Conditional choices laid over the unit cube, so that every optimizer can search them.
import { sum } from "../numeric/arrays.ts";
import type { ParameterValue, ParameterValues } from "../parameters.ts";
import type { SearchSpace } from "./optimizer.ts";
import { unitCube } from "./unit-cube.ts";

/** The values that each setting may take. */
export type Grid = Record<string, readonly ParameterValue[]>;

/** A choice among grids. Only the chosen grid's genes have any effect. */
export type Slot = Grid[];

export const INACTIVE = -1;

/** Each gene's range is cut into equal cells, one for each of its options. */
export interface ChoiceSpace extends SearchSpace<Float32Array> {
  /** For each gene. */
  cellCounts: number[];
  /** The cell that each gene is in, or INACTIVE. Genomes with equal cells are the same candidate. */
  cellsOf(genome: Float32Array): Int8Array;
  /** The settings that each slot gets. */
  decode(genome: Float32Array): ParameterValues[];
  /** How many different candidates there are. */
  candidates: number;
}

export function cellOf(gene: number, count: number): number {
  return Math.min(count - 1, Math.floor(gene * count));
}

const product = (values: number[]): number => values.reduce((total, value) => total * value, 1);

export function choiceSpace(slots: Slot[]): ChoiceSpace {
  const cellCounts: number[] = [];
  // Where there is nothing to choose, there is no gene.
  const geneFor = ({ length }: readonly unknown[]): number => (length > 1 ? cellCounts.push(length) - 1 : -1);
  const layout = slots.map((grids) => ({
    gene: geneFor(grids),
    grids: grids.map((grid) =>
      Object.entries(grid).map(([name, values]) => ({ name, values, gene: geneFor(values) })),
    ),
  }));
  // Optimizers need a gene to vary, even one with no effect.
  if (cellCounts.length === 0) cellCounts.push(1);
  const pick = (genome: Float32Array, gene: number): number =>
    gene < 0 ? 0 : cellOf(genome[gene], cellCounts[gene]);
  return {
    ...unitCube(cellCounts.length),
    cellCounts,
    candidates: product(
      layout.map(({ grids }) => sum(grids.map((grid) => product(grid.map(({ values }) => values.length))))),
    ),
    cellsOf(genome) {
      const cells = new Int8Array(cellCounts.length).fill(INACTIVE);
      for (const slot of layout) {
        if (slot.gene >= 0) cells[slot.gene] = pick(genome, slot.gene);
        for (const { gene } of slot.grids[pick(genome, slot.gene)])
          if (gene >= 0) cells[gene] = pick(genome, gene);
      }
      return cells;
    },
    decode: (genome) =>
      layout.map((slot) =>
        Object.fromEntries(
          slot.grids[pick(genome, slot.gene)].map(({ name, values, gene }) => [
            name,
            values[pick(genome, gene)],
          ]),
        ),
      ),
  };
}
