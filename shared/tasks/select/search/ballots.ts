import { argsortDown, sum } from "../../../core/numeric/arrays.ts";
import type { Random } from "../../../core/numeric/random.ts";

/** A candidate starts with about this many columns, or fewer in a narrow table. */
const MOST_FIRST_COLUMNS = 16;
/** The filter's tenth column is then half as likely as its first. */
const RANK_OFFSET = 10;
/** A search sees about this many times as many columns as a candidate has. */
const POOL_WIDTH = 4;
const LEARNING_RATE = 0.5;
const GREATEST_CHANCE = 0.9;
/** A column that no search chose keeps this share of its first chance. */
const LEAST_SHARE = 0.25;
/** Lets the first chances order the columns that got equal votes. */
const TIE_BREAK = 0.01;

/** The columns that one search sees. A gene below its column's threshold keeps it. */
export interface Pool {
  features: number[];
  thresholds: number[];
}

/** The votes so far, and from them each column's chance to be in a new candidate. */
export class Ballots {
  readonly votes: Float64Array;
  private readonly first: Float64Array;
  private chances: Float64Array;
  private rounds = 0;

  constructor(filterScores: Float64Array, mostColumns: number) {
    const count = filterScores.length;
    const merits = new Float64Array(count);
    for (const [rank, feature] of argsortDown(filterScores).entries())
      merits[feature] = 1 / (rank + RANK_OFFSET);
    const scale = Math.min(count / 2, 1.5 * Math.sqrt(count), MOST_FIRST_COLUMNS, mostColumns) / sum(merits);
    this.first = merits.map((merit) => Math.min(0.5, merit * scale));
    this.chances = this.first;
    this.votes = new Float64Array(count);
  }

  get merits(): Float64Array {
    return this.votes.map((vote, feature) => vote + TIE_BREAK * this.first[feature]);
  }

  get shares(): Float64Array {
    return this.votes.map((vote) => vote / this.rounds);
  }

  /** `required` features are always in it, and so are the likeliest, up to `least`. */
  drawPool(random: Random, required: number[], least: number): Pool {
    const { chances } = this;
    const drawn = new Set([
      ...required,
      ...[...chances.keys()].filter((feature) => random() < POOL_WIDTH * chances[feature]),
    ]);
    for (const feature of drawn.size < least ? argsortDown(chances) : []) {
      if (drawn.size < least) drawn.add(feature);
    }
    const features = [...drawn].sort((a, b) => a - b);
    return { features, thresholds: features.map((feature) => Math.max(chances[feature], 1 / POOL_WIDTH)) };
  }

  /** Each of `winners` lists the features that one search of the round kept. */
  countRound(winners: number[][]): void {
    const shares = new Float64Array(this.votes.length);
    for (const feature of winners.flat()) shares[feature] += 1 / winners.length;
    for (const [feature, share] of shares.entries()) this.votes[feature] += share;
    this.chances = this.chances.map((chance, feature) => {
      const moved = chance + LEARNING_RATE * (shares[feature] - chance);
      return Math.min(GREATEST_CHANCE, Math.max(LEAST_SHARE * this.first[feature], moved));
    });
    this.rounds++;
  }
}
