// Rebalancing with imbalanced-learn's default aims. What it would refuse is refused here too.
import { argmax, argsort, tally } from "../numeric/arrays.ts";
import { type Random, randomIndex } from "../numeric/random.ts";
import type { Matrix } from "../table/matrix.ts";
import { nearestNeighbours } from "./neighbours.ts";
import { joinSynthetic, type Synthetic, smote } from "./smote.ts";

export interface LabelledRows {
  train: Matrix;
  targets: Float64Array;
  classCount: number;
}

/** The rows of each class that has any, and of the rarest. Of equally rare classes, the first to appear is it. */
function classesOf({ targets, classCount }: LabelledRows): { classes: Int32Array[]; rarest: Int32Array } {
  const all = Array.from(tally(targets, classCount), (size) => new Int32Array(size));
  const filled = new Int32Array(classCount);
  for (let row = 0; row < targets.length; row++) all[targets[row] | 0][filled[targets[row] | 0]++] = row;
  const classes = all.filter((rows) => rows.length > 0);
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

/** Hart (1968), in one pass: a row stays if the rarest class is at least as near to it as any that stayed before. */
export function condensedNeighbours(rows: LabelledRows, random: Random): Int32Array {
  const { values, rows: height, columns } = rows.train;
  return thinClasses(rows, (members, rarest) => {
    const { squaredDistances } = nearestNeighbours(rows.train, members, rarest, 1);
    // The rows that stay, a row after a row, and then the one in question.
    const stored = new Float64Array((members.length + 1) * columns);
    const kept: number[] = [];
    const hasNearer = (limit: number): boolean => {
      const own = kept.length * columns;
      for (let other = own - columns; other >= 0; other -= columns) {
        let distance = 0;
        for (let column = 0; column < columns && distance < limit; column++) {
          const gap = stored[own + column] - stored[other + column];
          distance += gap * gap;
        }
        if (distance < limit) return true;
      }
      return false;
    };
    const offer = (place: number): void => {
      for (let column = 0; column < columns; column++)
        stored[kept.length * columns + column] = values[column * height + members[place]];
      if (!hasNearer(squaredDistances[place])) kept.push(members[place]);
    };
    const seed = randomIndex(random, members.length);
    offer(seed);
    for (let place = 0; place < members.length; place++) if (place !== seed) offer(place);
    return kept;
  });
}

/** New rows that make every class as large as the largest. */
export function smoteToBalance(rows: LabelledRows, neighbours: number, random: Random): Synthetic {
  const { classes } = classesOf(rows);
  const largest = classes[argmax(classes.map(({ length }) => length))].length;
  const parts = classes
    .filter(({ length }) => length < largest)
    .map((members) => {
      checkNeighbours(members, neighbours + 1);
      return smote(rows.train, { members, count: largest - members.length, neighbours }, random);
    });
  return parts.length === 1 ? parts[0] : joinSynthetic(parts);
}
