import { compareResults } from "./comparison.ts";
import { comparisonPage } from "./comparison-page.ts";
import type { CellReport, RankedCell } from "./ranking.ts";
import { rankingCsv, valueText } from "./ranking-table.ts";

export interface FinishedSweep {
  /** In the sweep's order, each with its whole result. */
  cells: CellReport[];
  ranking: RankedCell[];
}

/** What a cell varies, apart from its table and its seed, over which ranks are averaged. */
function approachOf({ varied }: CellReport): string | undefined {
  const own = Object.entries(varied).filter(([name]) => !["data", "target", "test", "seed"].includes(name));
  return own.map(([name, value]) => `${name} ${valueText(value)}`).join(", ") || undefined;
}

/** The files at the top of a sweep's folder, by name, beside its result.json. */
export function sweepFiles({ cells, ranking }: FinishedSweep): Record<string, string> {
  const entries = cells.flatMap((each) =>
    each.result
      ? { name: `cell ${each.cell}`, table: each.data, approach: approachOf(each), result: each.result }
      : [],
  );
  return { "ranking.csv": rankingCsv(ranking), "report.html": comparisonPage(compareResults(entries)) };
}
