// How a table's rows may be split, and what the user should know of that.

import { InputError, quoteList } from "../../core/errors.ts";
import { learners } from "../../core/learners/registry.ts";
import { countCodes, indicatorsFor } from "../../core/preparation/fit.ts";
import type { Settings } from "../../core/settings.ts";
import type { Dataset } from "../../core/table/dataset.ts";
import { isReal } from "../../core/table/origins.ts";
import { countCopies, looksSynthesised, withCopiesJoined } from "../../core/table/repeats.ts";
import { checkOwnFolds, isPanel } from "../../core/table/split-roles.ts";
import { namesOf } from "../../core/table/table.ts";
import { count } from "../../core/wording.ts";
import { ORIGINS_FILE } from "../../formats/origins-file.ts";

/** The dataset as the job will split it, with the settings that make it so again. */
export function resolveRows(
  given: Dataset,
  notes: string[],
  joinsCopies: boolean,
): { dataset: Dataset } & Pick<Settings, "panel" | "copies"> {
  const panel = isPanel(given) || undefined;
  if (panel)
    notes.push(
      "The same groups come in many periods, so the rows are split by time alone, and the verdict is about these groups' later rows.",
    );
  const dataset = panel ? { ...given, groups: undefined } : given;
  checkOwnFolds(dataset);
  if (dataset.origins) {
    const synthetic = dataset.labelled.filter((row) => !isReal(dataset, row)).length;
    notes.push(
      `sample wrote this table. Its ${count(synthetic, "synthetic row")} are never scored, nor trained on when a row that they came from is. ` +
        "Rows that it dropped are missing from the scores; a chain on the first table has them.",
    );
  }
  const copies = (joinsCopies && countCopies(dataset)) || undefined;
  return { dataset: copies ? withCopiesJoined(dataset) : dataset, panel, copies };
}

export function checkNotSynthesised(dataset: Dataset): void {
  if (dataset.origins?.partners || !looksSynthesised(dataset)) return;
  throw new InputError(
    "This table has synthetic rows, as sample writes them, and a verdict on those would be too good. " +
      `Give it as data.csv with its ${ORIGINS_FILE} beside it, or run a chain on the first table, or use --test FILE or --check 0.`,
  );
}

/** A learner that takes indicators cannot have one for every level of a very long table. */
export function pooledLevelNotes({ features, labelled }: Dataset, model: string): string[] {
  const crowded = features.filter((column) => {
    if (learners[model].native || column.type !== "category" || column.kind === "text") return false;
    const { room, deserved } = indicatorsFor(countCodes(column, labelled), labelled.length);
    return deserved > room;
  });
  return crowded.length > 0
    ? [
        `There is no room for an indicator for every level of ${quoteList(namesOf(crowded))}, so the rarer ones share one. --model boosting takes them all.`,
      ]
    : [];
}
