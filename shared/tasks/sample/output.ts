import type { Finding } from "../../core/chain/task-search.ts";
import type { Sample } from "../../core/resampling/sample.ts";
import { isMixed, outputRows } from "../../core/resampling/sample.ts";
import type { Dataset } from "../../core/table/dataset.ts";
import type { Column } from "../../core/table/table.ts";
import { numberCell } from "../../formats/arrange.ts";
import { formatCsv } from "../../formats/csv-writing.ts";
import { ORIGINS_HEADER } from "../../formats/origins-file.ts";
import type { Rewrite } from "../../formats/rewrite.ts";
import { unchangedRows } from "../../formats/rewrite.ts";
import type { SamplingSettings } from "./search/settings.ts";

/** The columns in which a synthetic row differs from its parent. Its other cells, an id for one, are the parent's. */
export function mixedColumns({ features, target }: Dataset): Column[] {
  const { name, problem, values } = target;
  return [
    ...features.filter(isMixed),
    ...(problem === "regression" ? [{ name, type: "number" as const, values }] : []),
  ];
}

function textIn(column: Column, row: number): string {
  if (column.type === "category") return column.levels[column.codes[row]] ?? "";
  return numberCell(column.values[row]);
}

/** Each row's copies, and then the synthetic rows that it is the parent of. */
export function sampledRows({ answer, fitted }: Finding<SamplingSettings, Sample>, names: string[]): Rewrite {
  const { origins, children } = outputRows(answer);
  const byName = new Map(mixedColumns(fitted().training).map((column) => [column.name, column]));
  const mixed = names.map((name) => byName.get(name));
  let next = 0;
  return {
    ...unchangedRows(names),
    rowsFor(cells, origin) {
      const rows: string[][] = [];
      for (; origins[next] === origin; next++)
        rows.push(
          children[next] < 0 ? cells : mixed.map((column, at) => (column ? textIn(column, next) : cells[at])),
        );
      return rows;
    },
  };
}

export function originsCsv(sample: Sample): string {
  const { origins, children } = outputRows(sample);
  const mixedWith = (child: number): string =>
    child < 0 ? "" : String((sample.synthetic?.neighbours[child] ?? 0) + 1);
  const rows = Array.from(origins, (origin, at) => [String(origin + 1), mixedWith(children[at])]);
  return formatCsv([ORIGINS_HEADER, ...rows]);
}
