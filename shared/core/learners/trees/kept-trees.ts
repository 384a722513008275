/** Trees as plain data. Each leaf adds to some of a row's scores. Nodes are numbered across all the trees. */
export interface KeptTrees {
  /** Subtracted from each column, before it is rounded to 32 bits and compared. */
  origins: Float64Array;
  roots: Int32Array;
  columns: Int32Array;
  /** Values below a node's cut go to its left child, which the right one follows. A leaf's `left` is 0. */
  cuts: Float32Array;
  lefts: Int32Array;
  /** 1 where a blank goes right. */
  blanksRight: Uint8Array;
  /** A leaf's entries run from its start up to its end. Each adds an amount to one score. */
  starts: Int32Array;
  ends: Int32Array;
  scores: Int32Array;
  amounts: Float64Array;
  /** A node that splits a category has no cut, and its start and end are those of the codes that go right. */
  levels: Int32Array;
}

export interface Cut {
  column: number;
  cut: number;
  blanksRight?: boolean;
  /** In place of the cut: the codes that go right. */
  levels?: number[];
}

export class TreeWriter {
  private readonly origins: Float64Array;
  private readonly roots: number[] = [];
  private readonly columns: number[] = [];
  private readonly cuts: number[] = [];
  private readonly lefts: number[] = [];
  private readonly blanksRight: number[] = [];
  private readonly levels: number[] = [];
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private readonly scores: number[] = [];
  private readonly amounts: number[] = [];

  constructor(origins: Float64Array) {
    this.origins = origins;
  }

  get trees(): number {
    return this.roots.length;
  }

  addRoot(): number {
    this.roots.push(this.columns.length);
    return this.addNode();
  }

  /** Returns the left child. */
  split(node: number, { column, cut, blanksRight = false, levels }: Cut): number {
    if (levels) {
      this.starts[node] = this.levels.length;
      this.ends[node] = this.levels.push(...levels);
    }
    this.blanksRight[node] = +blanksRight;
    this.columns[node] = column;
    this.cuts[node] = cut;
    this.lefts[node] = this.addNode();
    this.addNode();
    return this.lefts[node];
  }

  /** One leaf's entries must be added together. */
  addToLeaf(node: number, score: number, amount: number): void {
    if (amount === 0) return;
    if (this.ends[node] === 0) this.starts[node] = this.scores.length;
    this.scores.push(score);
    this.ends[node] = this.amounts.push(amount);
  }

  finish(): KeptTrees {
    return {
      origins: this.origins,
      roots: new Int32Array(this.roots),
      columns: new Int32Array(this.columns),
      cuts: new Float32Array(this.cuts),
      lefts: new Int32Array(this.lefts),
      blanksRight: new Uint8Array(this.blanksRight),
      levels: new Int32Array(this.levels),
      starts: new Int32Array(this.starts),
      ends: new Int32Array(this.ends),
      scores: new Int32Array(this.scores),
      amounts: new Float64Array(this.amounts),
    };
  }

  private addNode(): number {
    for (const list of [this.cuts, this.lefts, this.blanksRight, this.starts, this.ends]) list.push(0);
    return this.columns.push(0) - 1;
  }
}
