// Rebalancing with imbalanced-learn's default aims. What it would refuse is refused here too.
import { argmax, argsort, groupByCode } from "../numeric/arrays.ts";
import type { Matrix } from "../table/matrix.ts";
import { nearestNeighbours } from "./neighbours.ts";
import { NumpyRandom } from "./numpy-random.ts";
import { joinSynthetic, rankedNeighbours, type Synthetic } from "./smote.ts";

export interface LabelledRows {
  train: Matrix;
  targets: Float64Array;
  classCount: number;
}

/** The rows of each class that has any, and of the rarest. Of equally rare classes, the first to appear is it. */
function classesOf({ targets, classCount }: LabelledRows): { classes: Int32Array[]; rarest: Int32Array } {
  const classes = groupByCode(targets, classCount).filter((rows) => rows.length > 0);
  return { classes, rarest: classes.toSorted((a, b) => a.length - b.length || a[0] - b[0])[0] };
}

function checkNeighbours(rows: Int32Array, needed: number): void {
  if (rows.length < needed) throw new Error(`a class has ${rows.length} rows, too few to rebalance with`);
}

/** Keeps the rarest class, and what `thin` leaves of each other one, a class after a class. */
function thinClasses(
  rows: LabelledRows,
  thin: (members: Int32Array, rarest: Int32Array) => number[],
): Int32Array {
  const { classes, rarest } = classesOf(rows);
  const none: number[] = [];
  return new Int32Array(
    none.concat(
      ...classes.map((members) => (members === rarest ? Array.from(members) : thin(members, rarest))),
    ),
  );
}

/** NearMiss-1, of Mani and Zhang (2003): each class keeps the rows nearest the rarest, and as many as it has. */
export function nearMiss(rows: LabelledRows, neighbours: number): Int32Array {
  return thinClasses(rows, (members, rarest) => {
    checkNeighbours(rarest, neighbours);
    const { squaredDistances } = nearestNeighbours(rows.train, members, rarest, neighbours);
    const distances = new Float64Array(members.length);
    for (let at = 0; at < squaredDistances.length; at++)
      distances[(at / neighbours) | 0] += Math.sqrt(squaredDistances[at]);
    return argsort(distances)
      .slice(0, rarest.length)
      .map((place) => members[place]);
  });
}

/** Rows stored one after another, for a quick test of whether any is near another row. */
class KeptRows {
  readonly rows: number[] = [];
  private readonly points: Matrix;
  private readonly stored: Float64Array;

  constructor(points: Matrix, most: number) {
    this.points = points;
    this.stored = new Float64Array(most * points.columns);
  }

  /** Keeps the row unless one that is kept lies within this squared distance. Says whether it did. */
  offer(row: number, limit: number): boolean {
    const { stored } = this;
    const { values, rows, columns } = this.points;
    const own = this.rows.length * columns;
    for (let column = 0; column < columns; column++) stored[own + column] = values[column * rows + row];
    for (let other = own - columns; other >= 0; other -= columns) {
      let distance = 0;
      for (let column = 0; column < columns && distance < limit; column++) {
        const gap = stored[own + column] - stored[other + column];
        distance += gap * gap;
      }
      if (distance < limit) return false;
    }
    this.rows.push(row);
    return true;
  }
}

/** Hart (1968), in one pass: a row stays if the rarest class is at least as near to it as any that stayed before. */
export function condensedNeighbours(rows: LabelledRows, seed: number): Int32Array {
  const random = new NumpyRandom(seed);
  return thinClasses(rows, (members, rarest) => {
    const { squaredDistances } = nearestNeighbours(rows.train, members, rarest, 1);
    const kept = new KeptRows(rows.train, members.length + 1);
    // imbalanced-learn 0.14 passes over a place in the class if a kept row has that number in the table.
    // The export runs its code, so the search must score the same rows.
    const passedOver = new Uint8Array(rows.train.rows);
    const first = members[random.index(members.length)];
    passedOver[first] = +kept.offer(first, 0);
    for (let place = 0; place < members.length; place++)
      if (!passedOver[place] && kept.offer(members[place], squaredDistances[place]))
        passedOver[members[place]] = 1;
    return kept.rows;
  });
}

/** New rows that make every class as large as the largest, from imbalanced-learn's own draws. */
export function smoteToBalance(rows: LabelledRows, most: number, seed: number): Synthetic {
  const { classes } = classesOf(rows);
  const largest = classes[argmax(classes.map(({ length }) => length))].length;
  const parts = classes
    .filter(({ length }) => length < largest)
    .map((members) => {
      checkNeighbours(members, most + 1);
      const random = new NumpyRandom(seed);
      const pairs = new Int32Array(largest - members.length).map(() => random.index(members.length * most));
      const gaps = new Float64Array(pairs.length).map(() => random.uniform());
      const parents = pairs.map((pair) => members[Math.floor(pair / most)]);
      const ranks = pairs.map((pair) => pair % most);
      return { parents, neighbours: rankedNeighbours(rows.train, { members, parents, ranks, most }), gaps };
    });
  return parts.length === 1 ? parts[0] : joinSynthetic(parts);
}
