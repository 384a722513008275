import type { Searches } from "../core/chain/task-search.ts";
import { stagesOf, workOf } from "../core/experiment/layout.ts";
import { sum } from "../core/numeric/arrays.ts";
import { designOf, type Job } from "./job.ts";

/** One stage of one cell, and the unit numbers that it spans. */
export interface Span {
  cell: number;
  stage: number;
  name: string;
  start: number;
  end: number;
  /** About how many candidates each of its units scores. */
  evaluations: number;
  /** What one of those costs, beside the job's mean. */
  cost: number;
}

/** Numbers a job's units: every cell's first stage, then every cell's second, and so on. */
export class Units {
  readonly spans: Span[] = [];
  /** Each cell's spans, in the order of its stages. */
  readonly ofCell: Span[][];
  readonly count: number;

  constructor({ cells }: Job, searches: Searches) {
    const stages = cells.map((cell) => stagesOf(designOf(cell, searches)));
    this.ofCell = cells.map(() => []);
    let start = 0;
    for (let stage = 0; stages.some((own) => stage < own.length); stage++) {
      for (const [cell, own] of stages.entries()) {
        if (stage >= own.length) continue;
        const span = {
          cell,
          stage,
          name: own[stage].name,
          start,
          end: start + own[stage].units,
          evaluations: own[stage].evaluations,
          cost: own[stage].cost ?? 1,
        };
        this.spans.push(span);
        this.ofCell[cell].push(span);
        start = span.end;
      }
    }
    this.count = start;
    const all = stages.flat();
    const meanCost = workOf(all) / sum(all.map(({ units, evaluations }) => units * evaluations));
    for (const span of this.spans) span.cost /= meanCost;
  }

  spanOf(unit: number): Span {
    let [low, high] = [0, this.spans.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (unit < this.spans[middle].end) high = middle;
      else low = middle + 1;
    }
    return this.spans[low];
  }

  /** A unit's place among its cell's units. */
  positionInCell(unit: number): number {
    const { cell, stage, start } = this.spanOf(unit);
    return this.ofCell[cell]
      .slice(0, stage)
      .reduce((position, span) => position + span.end - span.start, unit - start);
  }
}
