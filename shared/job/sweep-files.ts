import { type CellReport, type RankedCell, rankingCsv } from "./ranking.ts";

export interface FinishedSweep {
  /** In the sweep's order, each with its whole result. */
  cells: CellReport[];
  ranking: RankedCell[];
}

/** The files at the top of a sweep's folder, by name, beside its result.json. */
export async function sweepFiles({ ranking }: FinishedSweep): Promise<Record<string, string>> {
  return { "ranking.csv": rankingCsv(ranking) };
}
