// What steps hand to one another. Messages carry places in the store, never data.

/** A batch of units for one chain of `evolve` calls. */
export interface Work {
  /** The unit to go on with, and the generation of its checkpoint; 0 starts it. */
  unit: number;
  generation: number;
  /** One past the last unit. */
  end: number;
  /** Into how many shards each generation is split; 1 scores it in place. */
  shards: number;
  /** In a timed job: each unit's seconds, and once `unit` has started, when they run out (epoch ms). */
  seconds?: number;
  stopAt?: number;
}

export interface Progress extends Work {
  /** What the host does next: nothing, `evolve` again, or `evaluate` each of `handedOut` and then `evolve`. */
  next: "done" | "evolve" | "evaluate";
  handedOut: number[];
  /** Candidates scored so far in `unit`. */
  evaluations: number;
  /** How long the latest generation took, if it was scored in place. */
  generationSeconds?: number;
}
