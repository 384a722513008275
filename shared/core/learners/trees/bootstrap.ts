import { randomIndex, randomStream } from "../../numeric/random.ts";
import { listCopies, type Training } from "../learner.ts";

const MOST_KEPT_COUNTS = 1 << 24;

/** Draws each tree's rows with replacement. Every fit without weights draws the same, so those draws are kept. */
export class Bootstrap {
  private readonly seed: string;
  private readonly drawn: Float64Array;
  private readonly kept: Uint8Array[] = [];

  constructor(rows: number, seed: string) {
    this.seed = seed;
    this.drawn = new Float64Array(rows);
  }

  /** Gives each tree's weights, valid until the next tree's. Copies of a row are drawn one by one. */
  begin(training: Training): (tree: number) => Float64Array {
    const { drawn, kept } = this;
    const { weights, repeated } = training;
    const copies = listCopies(training, drawn.length);
    return (tree) => {
      if (!weights && tree < kept.length) {
        drawn.set(kept[tree]);
        return drawn;
      }
      const random = randomStream(this.seed, "rows", tree);
      drawn.fill(0);
      for (let draw = 0; draw < copies.length; draw++) {
        const row = copies[randomIndex(random, copies.length)];
        drawn[row] += weights && !repeated ? weights[row] : 1;
      }
      if (!weights && tree * drawn.length < MOST_KEPT_COUNTS) kept[tree] = new Uint8Array(drawn);
      return drawn;
    };
  }
}
