import { gather, sum } from "../../core/numeric/arrays.ts";
import type { Dataset } from "../../core/table/dataset.ts";
import { rowsByClass } from "../../core/table/dataset.ts";
import { figure } from "../../core/wording.ts";
import type { Section } from "../../report/section.ts";

/** One class, or for regression the whole table. */
export interface GroupChange {
  name: string;
  /** Its rows, or their total weight. */
  before: number;
  after: number;
}

export function groupChanges(
  { target, labelled }: Dataset,
  after: ArrayLike<number>,
  before?: Float64Array,
): GroupChange[] {
  return rowsByClass(target, labelled).map((rows, label) => ({
    name: target.classes[label] ?? "all",
    before: before ? sum(gather(before, rows)) : rows.length,
    after: sum(gather(after, rows)),
  }));
}

export function groupSection(heading: string, axis: string, groups: GroupChange[]): Section {
  const rows = groups.map(({ name, before, after }) => [name, figure(before), figure(after)]);
  const bars = groups.flatMap(({ name, before, after }) => [
    { label: name, value: before, series: "before" },
    { label: name, value: after, series: "after" },
  ]);
  return {
    heading,
    brief: true,
    table: { header: ["class", `${axis} before`, "after"], rows },
    chart: { kind: "bars", axis, bars },
  };
}
