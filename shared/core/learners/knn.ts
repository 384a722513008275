// k nearest neighbours: Cover and Hart, Nearest neighbor pattern classification (1967).

import { listKept, mean, range, roundUp } from "../numeric/arrays.ts";
import type { NeighbourSearch } from "../operators/neighbours.ts";
import { columnOf, type Matrix } from "../table/matrix.ts";
import { predictFromVotes } from "./class-scores.ts";
import { withinFloats } from "./float-range.ts";
import { pointsOf, treeIfQuicker } from "./knn-tree.ts";
import {
  createPredictions,
  type Fold,
  type Learner,
  listCarrying,
  type Predictions,
  type Training,
  workspaceFor,
} from "./learner.ts";

// As in kernels/distances.ts.
const QUERY_BLOCK = 16;
const ROW_BLOCK = 4;

/** Rounding scales the longest row to this. With a query up to twice as long, their squared distance fits 31 bits. */
const ROUNDED_LENGTH = 15_000;
/** The squares of shorter rows could underflow. */
const LEAST_ROUNDED_LENGTH = 1e-9;
/** Outliers can make the rounding so coarse that it leaves more than this share of the rows. It is then given up. */
const MOST_MEASURED_SHARE = 1 / 16;
/** Outside these, ruling rows out first costs more than it saves. The neighbours are the same either way. */
const LEAST_ROUNDED_COLUMNS = 12;
const MOST_ROUNDED_COLUMNS = 1 << 14;
const LEAST_ROUNDED_ROWS_A_NEIGHBOUR = 32;

/** The widest column is scaled to about this, mid-way through what 32-bit squares can hold. */
const WIDEST = 1 << 20;

type KnnSettings = { k: number; votes: string; distance: string };

/** The value nearest the mean. Measured from one of its own values, a column of whole numbers stays exact. */
function centreOf(values: Float64Array): number {
  const middle = mean(values);
  let best = values[0];
  for (let row = 1; row < values.length; row++) {
    if (Math.abs(values[row] - middle) < Math.abs(best - middle)) best = values[row];
  }
  return best;
}

class Neighbours {
  private readonly fold: Fold;
  private readonly settings: KnnSettings;
  private readonly predictions: Predictions;
  private readonly space;
  /** The distances in `space.nearest`, each after its row's place. */
  private readonly nearestDistances: Float32Array;
  /** A class after a class; for regression, the targets times their votes. */
  private readonly votes: Float64Array;

  constructor(fold: Fold, settings: KnnSettings, probabilities: boolean) {
    const { train, validation, classCount } = fold;
    const height = roundUp(train.rows, ROW_BLOCK);
    const roundedWidth = Math.ceil(train.columns / 2) + 1;
    this.fold = fold;
    this.settings = settings;
    this.predictions = createPredictions(fold, probabilities);
    this.votes = classCount ? new Float64Array(classCount * validation.rows) : this.predictions.values;
    this.space = workspaceFor(fold)({
      train: [Float32Array, train.values.length],
      validation: [Float32Array, validation.values.length],
      columns: [Int32Array, train.columns],
      rows: [Int32Array, train.rows],
      queryRows: [Int32Array, validation.rows],
      packedRows: [Float32Array, height * (train.columns + 1)],
      packedQueries: [Float32Array, QUERY_BLOCK * (train.columns + 1)],
      roundedRows: [Int32Array, height * roundedWidth],
      roundedQueries: [Int32Array, QUERY_BLOCK * roundedWidth],
      distances: [Float32Array, QUERY_BLOCK * height],
      nearest: [Int32Array, 2 * QUERY_BLOCK * Math.min(settings.k, train.rows)],
    });
    const { buffer, byteOffset, length } = this.space.nearest;
    this.nearestDistances = new Float32Array(buffer, byteOffset, length);
    this.space.queryRows.set(range(validation.rows));
    this.storeRows();
  }

  fit(training: Training): Predictions {
    const { fold, settings, space } = this;
    const columns = space.columns.subarray(0, listKept(training.mask, space.columns));
    const rows = space.rows.subarray(0, listCarrying(training.weights, space.rows));
    const k = Math.min(settings.k, rows.length);
    const tree = settings.distance === "euclidean" && treeIfQuicker(fold, space.train, { rows, columns, k });
    this.votes.fill(0);
    if (tree) this.askTree(tree, pointsOf(space.validation, fold.train.columns, columns), training);
    else this.measureAll(training, rows.length, columns.length, k);
    if (fold.classCount > 0) predictFromVotes(this.votes, fold.classCount, this.predictions);
    return this.predictions;
  }

  private askTree(tree: NeighbourSearch, queries: Matrix, { weights }: Training): void {
    const { places, squaredDistances } = tree;
    for (let query = 0; query < queries.rows; query++) {
      tree.find(query, queries);
      for (let rank = 0; rank < places.length; rank++) {
        this.space.nearest[2 * rank] = places[rank];
        this.nearestDistances[2 * rank + 1] = squaredDistances[rank];
      }
      this.vote(query, 0, places.length, weights);
    }
  }

  private measureAll({ mask, weights }: Training, rowCount: number, count: number, k: number): void {
    const { kernels, columns, rows, queryRows, nearest } = this.space;
    const { classCount } = this.fold;
    const { train, validation, packedRows, packedQueries, roundedRows, roundedQueries, distances } =
      this.space;
    const [rowsAt, queriesAt, distancesAt] = [packedRows, packedQueries, distances].map(
      (own) => own.byteOffset,
    );
    const pack = (to: number, matrix: Float32Array, listed: number, length: number, lanes: number): number =>
      kernels.packRows(to, matrix.byteOffset, mask.length, listed, length, columns.byteOffset, count, lanes);
    const longest = pack(rowsAt, train, rows.byteOffset, rowCount, ROW_BLOCK);
    let scale =
      longest > LEAST_ROUNDED_LENGTH && this.gainsByRounding(rowCount, count) ? ROUNDED_LENGTH / longest : 0;
    if (scale > 0) kernels.roundRows(roundedRows.byteOffset, rowsAt, rowCount, count, ROW_BLOCK, scale);
    const measure =
      this.settings.distance === "manhattan" ? kernels.measureManhattan : kernels.measureSquared;
    const plainVotes = !weights && classCount > 0 && this.settings.votes === "uniform";
    for (let first = 0; first < queryRows.length; first += QUERY_BLOCK) {
      const lanes = Math.min(QUERY_BLOCK, queryRows.length - first);
      const longestQuery = pack(queriesAt, validation, queryRows.byteOffset + 4 * first, lanes, QUERY_BLOCK);
      const own = longestQuery <= 2 * longest ? scale : 0;
      if (own > 0) {
        kernels.roundRows(roundedQueries.byteOffset, queriesAt, QUERY_BLOCK, count, QUERY_BLOCK, own);
        kernels.measureRounded(
          distancesAt,
          roundedQueries.byteOffset,
          roundedRows.byteOffset,
          rowCount,
          count,
        );
      } else measure(distancesAt, queriesAt, rowsAt, rowCount, count);
      const measured = kernels.findNearest(
        nearest.byteOffset,
        distancesAt,
        queriesAt,
        rowsAt,
        rowCount,
        count,
        k,
        own,
      );
      if (measured > MOST_MEASURED_SHARE * QUERY_BLOCK * rowCount) scale = 0;
      if (plainVotes) this.countVotes(first, lanes, k);
      else for (let lane = 0; lane < lanes; lane++) this.vote(first + lane, 2 * lane * k, k, weights);
    }
  }

  private gainsByRounding(rows: number, columns: number): boolean {
    const { distance, k } = this.settings;
    const suitsColumns = columns >= LEAST_ROUNDED_COLUMNS && columns <= MOST_ROUNDED_COLUMNS;
    return distance === "euclidean" && suitsColumns && rows >= LEAST_ROUNDED_ROWS_A_NEIGHBOUR * k;
  }

  /** Moving a column, or scaling all alike by a power of two, changes no row's neighbours. */
  private storeRows(): void {
    const { train } = this.fold;
    const centres = Array.from(range(train.columns), (column) => centreOf(columnOf(train, column)));
    let widest = 0;
    for (const [column, centre] of centres.entries()) {
      const values = columnOf(train, column);
      for (let row = 0; row < values.length; row++) widest = Math.max(widest, Math.abs(values[row] - centre));
    }
    let scale = 1;
    while (widest * scale > WIDEST) scale /= 2;
    while (widest > 0 && widest * scale < WIDEST / 2 && scale < 1e300) scale *= 2;
    for (const part of ["train", "validation"] as const) {
      const stored = this.space[part];
      for (const [column, centre] of centres.entries()) {
        const values = columnOf(this.fold[part], column);
        for (let row = 0; row < values.length; row++) {
          stored[row * train.columns + column] = withinFloats((values[row] - centre) * scale);
        }
      }
    }
  }

  /** With every row listed once, a row's place is its number. */
  private countVotes(first: number, count: number, k: number): void {
    const { votes } = this;
    const { targets, validation } = this.fold;
    const { nearest } = this.space;
    // Queries are the inner loop, so that consecutive additions do not depend on each other.
    for (let place = 0; place < k; place++) {
      for (let lane = 0; lane < count; lane++) {
        votes[(targets[nearest[2 * (lane * k + place)]] | 0) * validation.rows + first + lane]++;
      }
    }
  }

  /** Each copy of a row takes one of the k places. By distance, rows that equal the query outvote all others. */
  private vote(query: number, start: number, found: number, copies: Float64Array | undefined): void {
    const { votes, nearestDistances, settings } = this;
    const { targets, classCount, validation } = this.fold;
    const { nearest, rows } = this.space;
    const byDistance = settings.votes === "distance";
    let places = settings.k;
    let total = 0;
    for (let at = start; at < start + 2 * found && places > 0; at += 2) {
      const row = rows[nearest[at]];
      let vote = copies ? Math.min(copies[row], places) : 1;
      places -= vote;
      if (byDistance && nearestDistances[at + 1] > 0) {
        const ratio = nearestDistances[start + 1] / nearestDistances[at + 1];
        vote *= settings.distance === "euclidean" ? Math.sqrt(ratio) : ratio;
      }
      total += vote;
      if (classCount > 0) votes[(targets[row] | 0) * validation.rows + query] += vote;
      else votes[query] += vote * targets[row];
    }
    if (classCount === 0) votes[query] /= total;
  }
}

export const nearestNeighbours: Learner<KnnSettings> = {
  problems: ["classification", "regression"],
  ignoresWeights: true,
  wantsStandardised: true,
  parameters: {
    k: { help: "Neighbours that vote", default: 5, min: 1, max: 10_000, integer: true },
    votes: {
      help: "Equal votes, or votes by the inverse of distance",
      default: "uniform",
      choices: ["uniform", "distance"],
    },
    distance: { help: "How rows are compared", default: "euclidean", choices: ["euclidean", "manhattan"] },
  },
  prepare(fold, { parameters, probabilities }) {
    const model = new Neighbours(fold, parameters, probabilities);
    return (training) => model.fit(training);
  },
};
