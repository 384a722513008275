// Recursive elimination by held-out permutation loss, among the columns and a shuffled shadow of each. Shadows are
// known to be useless, so those that last show how many useless columns did: Barber and Candès (2015).

import { addRises, fitForImportance, Rise } from "../../../core/chain/importance.ts";
import { learners } from "../../../core/learners/registry.ts";
import { streamOf } from "../../../core/methods/method.ts";
import { defaultModel, whileSearching } from "../../../core/methods/scoring.ts";
import { best, range } from "../../../core/numeric/arrays.ts";
import { log } from "../../../core/numeric/portable-math.ts";
import type { Random } from "../../../core/numeric/random.ts";
import { shuffle } from "../../../core/numeric/random.ts";
import { anovaF } from "../../../core/operators/filters.ts";
import { filterScores } from "../../../core/preparation/filter-scores.ts";
import type { ModelSettings } from "../../../core/settings.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import { takeRows } from "../../../core/table/new-rows.ts";
import { crossValidation } from "../../../core/table/splits.ts";
import type { Column } from "../../../core/table/table.ts";
import { blocksOf } from "../../../core/verdict/blocks.ts";
import { heldOutFold } from "../../../core/verdict/held-out.ts";
import { ASSOCIATION_ERROR_RATE, associated } from "./association.ts";
import type { Evidence, SelectionContext } from "./selection.ts";
import { ERROR_RATE, STATUS } from "./selection.ts";

/** Among the columns that are not rejected, at most one shadow lasted for every ten. */
const SHADOW_SHARE = 0.1;
/** The share of the columns that a round keeps: while over a quarter of them are shadows, and afterwards. */
const SURVIVING = { early: 0.5, late: 0.7 };
/** The weight that a column's evidence, and its rise, carry over into the next round. */
const MEMORY = { evidence: 0.5, rise: 0.2 };
/** The model leaves most columns of a wide table unused. A little of the filter's score orders those. */
const FILTER_WEIGHT = 0.05;

/** A linear model predicts afresh for each column that is shuffled, which costs their number squared. */
const MOST_LINEAR_FEATURES = 100;

/** Among more columns than this, trees find only what the filter finds too. */
const MOST_CONTENDERS = 4000;

interface Contender {
  column: Column;
  /** Its position among the features. A shadow has none. */
  feature?: number;
  filter: number;
  evidence: number;
  rise: number;
}

/** One permutation serves all the shadows, so they keep the columns' correlations. */
function shadowsOf({ features, labelled, target }: Dataset, random: Random): Column[] {
  const rows = range(target.values.length);
  for (const [at, row] of shuffle(labelled.slice(), random).entries()) rows[labelled[at]] = row;
  return features.map((column, at) => takeRows(column, rows, `\0${at}`));
}

/** The user's own model, if its importances are quick to get and steady. */
function importanceModelOf({ settings, dataset }: SelectionContext): ModelSettings {
  const { native, keep } = learners[settings.model];
  const own =
    (native && keep?.shuffled) || (keep?.coefficients && dataset.features.length <= MOST_LINEAR_FEATURES)
      ? settings
      : defaultModel("boosting", dataset.labelled.length);
  return whileSearching({ hurries: true }, own);
}

function risesOf(context: SelectionContext, features: Column[], random: Random): Rise[] {
  const model = importanceModelOf(context);
  const dataset = { ...context.dataset, features };
  const rises = features.map(() => new Rise());
  for (const { train, validation } of crossValidation(dataset, context.settings.folds, random)) {
    const choice = { ...model, seed: String(random()), random };
    const fit = fitForImportance({ ...dataset, labelled: train }, validation, choice);
    const heldOut = heldOutFold(dataset, validation);
    const blocks = heldOut.groups || heldOut.times ? blocksOf(heldOut, 1, random) : undefined;
    addRises(rises, fit, heldOut.truth, blocks);
  }
  return rises;
}

function countShadows(contenders: Contender[]): number {
  return contenders.filter(({ feature }) => feature === undefined).length;
}

/** The length of the longest prefix of the order that has few enough shadows. */
function cleanLength(order: Contender[]): number {
  let [length, shadows] = [0, 0];
  for (const [place, { feature }] of order.entries()) {
    if (feature === undefined) shadows++;
    else if (shadows <= SHADOW_SHARE * (place + 1 - shadows)) length = place + 1;
  }
  return length;
}

export function evidenceOf(context: SelectionContext): Evidence {
  const random = streamOf(context, "evidence");
  const { dataset } = context;
  const count = dataset.features.length;
  const columns = [...dataset.features, ...shadowsOf(dataset, random)];
  const filter = filterScores({ ...dataset, features: columns }, anovaF);
  const confirmed = associated(dataset, random);
  // Bonferroni's bound over all the columns, as any of them could have lasted until it is tested.
  const bar = Math.sqrt(2 * log(count / (ERROR_RATE - ASSOCIATION_ERROR_RATE)));
  // Shuffled, so that no tie favours a column over its shadow.
  let active = Array.from(
    shuffle(range(columns.length), random),
    (at): Contender => ({
      column: columns[at],
      feature: at < count ? at : undefined,
      filter: Math.sqrt(filter[at]),
      evidence: 0,
      rise: 0,
    }),
  );
  const isTooWide = active.length > MOST_CONTENDERS;
  if (isTooWide) active = best(active, active.length, (own) => own.filter);
  // A column that is constant, or all but empty, has no filter score at all.
  const scored = isTooWide ? Math.max(1, active.filter((own) => own.filter > 0).length) : Infinity;
  const order = active.splice(Math.min(MOST_CONTENDERS, scored));
  // `rounds` is the sum of the weights in a column's evidence, so dividing by it gives a mean.
  for (let rounds = 1; active.length > 1; rounds = 1 + MEMORY.evidence * rounds) {
    const rises = risesOf(
      context,
      active.map(({ column }) => column),
      random,
    );
    for (const [at, own] of active.entries()) {
      own.evidence = MEMORY.evidence * own.evidence + rises[at].evidence;
      own.rise = MEMORY.rise * own.rise + rises[at].total;
      if (own.feature !== undefined && rises[at].evidence > bar) confirmed[own.feature] = true;
    }
    // While shadows remain, columns are ranked by how certain their rise is. After that, by how large it is.
    const shadows = countShadows(active);
    active = best(active, active.length, (own) =>
      shadows > 0 ? own.evidence / rounds + FILTER_WEIGHT * own.filter : own.rise,
    );
    const share = 4 * shadows > active.length ? SURVIVING.early : SURVIVING.late;
    order.unshift(...active.splice(Math.floor(share * active.length)));
  }
  order.unshift(...active);
  const statuses = Uint8Array.from(confirmed, (is) => (is ? STATUS.confirmed : STATUS.rejected));
  for (const { feature } of order.slice(0, cleanLength(order)))
    if (feature !== undefined && !confirmed[feature]) statuses[feature] = STATUS.tentative;
  return { order: Int32Array.from(order.flatMap(({ feature }) => feature ?? [])), statuses };
}
