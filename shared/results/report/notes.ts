import { best } from "../../core/numeric/arrays.ts";
import { count, grouped, plain } from "../../core/wording.ts";
import type { Section } from "../../report/section.ts";
import type { Result } from "../result.ts";
import { modelRemarks } from "./model-words.ts";

const MOST_BLANKS_NAMED = 5;

function blanksNote({ blanks = [] }: Result["table"]): string | false {
  const named = best(blanks, MOST_BLANKS_NAMED, ({ share }) => share).map(
    ({ name, share }) => `${plain(name)} (${Number((100 * share).toPrecision(2))}%)`,
  );
  const most = blanks.length > named.length ? ", most of all" : ":";
  return (
    blanks.length > 0 &&
    `${count(blanks.length, "column has", "columns have")} blanks${most} ${named.join(", ")}.`
  );
}

function dataNotes({ table, verdict }: Result): (string | false)[] {
  return [
    table.copies !== undefined &&
      `${count(table.copies, "row is a copy", "rows are copies")} of others. No split has a row on one side and its copy on the other.`,
    verdict?.copies !== undefined &&
      `Not scored: ${count(verdict.copies, "test row that copies", "test rows that copy")} a training row.`,
    table.rowsWithoutTarget > 0 &&
      `Left as they were: ${count(table.rowsWithoutTarget, "row")} with no target.`,
    blanksNote(table),
  ];
}

function searchNotes(result: Result): (string | false)[] {
  const { failures, firstFailure, evaluations, steps } = result;
  const { searchRows, searchModel } = steps[0].options;
  return [
    ...modelRemarks(result),
    searchRows !== undefined &&
      `To save time, candidates were scored on samples of about ${grouped(searchRows)} rows.`,
    searchModel !== undefined && `The searches used ${searchModel.model} in place of the model.`,
    failures > 0 &&
      `${grouped(failures)} of ${count(evaluations, "candidate")} could not be scored, and ranked last. The first: ${firstFailure}.`,
  ];
}

/** `ofReading` is what was noted as the table was read, such as ids and leaks. */
export function noteSections(result: Result, ofReading: string[] = []): Section[] {
  const lists = {
    "Notes on the data": [...ofReading, ...dataNotes(result)],
    "Notes on the model and the search": searchNotes(result),
  };
  return Object.entries(lists)
    .map(([heading, notes]) => ({ heading, list: notes.filter((note) => note !== false) }))
    .filter(({ list }) => list.length > 0);
}
