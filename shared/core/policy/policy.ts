import { lazily } from "../lazily.ts";
import { argsort, gather, mean } from "../numeric/arrays.ts";
import { exp, pow } from "../numeric/portable-math.ts";
import { editedNeighbours, tomekLinks } from "../resampling/cleaners.ts";
import type { Dataset } from "../table/dataset.ts";
import { positionsByClass } from "../table/dataset.ts";
import type { Suspects } from "./label-quality.ts";

/** A rule for sampling or weighting any table. All zeros changes nothing. */
export type Policy = {
  /** A class grows by (largest class / its size) to this power. */
  balance: number;
  /** Rows dropped from a class, as a multiple of those that the ensemble got wrong, the most suspect first. */
  cleanCommon: number;
  cleanRare: number;
  /** How steeply a row counts for less as its margin falls. */
  fade: number;
  /** The common classes also lose their Tomek links (1), or what edited neighbours would drop (2). */
  editing: number;
  /** More rows for every row, in all classes alike. */
  fill: number;
  /** The share of the new rows that are copies, not synthetic. */
  copies: number;
  /** The chance that a row in the safer half of its class is passed over as a parent. */
  borderline: number;
};

export type Gene = keyof Policy;

/** What the default method adds to a sampling or a weighting. */
export interface PolicyFinding {
  /** Absent if changing nothing did best. */
  policy?: Policy;
  suspects?: Suspects;
}

export const GREATEST: Policy = {
  balance: 1,
  cleanCommon: 3,
  cleanRare: 0.6,
  fade: 4,
  editing: 2,
  fill: 6,
  copies: 1,
  borderline: 1,
};
export const NO_CHANGE: Policy = {
  balance: 0,
  cleanCommon: 0,
  cleanRare: 0,
  fade: 0,
  editing: 0,
  fill: 0,
  copies: 0,
  borderline: 0,
};

/** A class always keeps this share of its rows. */
export const LEAST_KEPT = 0.4;

export interface PolicyClass {
  /** Positions in `labelled`, the most suspect first. */
  members: Int32Array;
  /** How much each member counts, from 0 if it is dropped to 1. */
  trust(policy: Policy): Float64Array;
  growth(policy: Pick<Policy, "balance">): number;
}

/** `margins` follow `labelled`. */
export function policyClasses(dataset: Dataset, margins: Float64Array): PolicyClass[] {
  const classes = positionsByClass(dataset);
  const sizes = classes.map(({ length }) => length);
  const editors = [tomekLinks, editedNeighbours].map((cleaner) => lazily(() => cleaner(dataset)));
  const surest = margins.reduce((most, margin) => Math.max(most, margin));
  return classes.map((positions) => {
    const members = Int32Array.from(argsort(gather(margins, positions)), (at) => positions[at]);
    const wrong = members.filter((position) => margins[position] < 0).length;
    const rare = members.length < mean(sizes);
    return {
      members,
      trust({ cleanRare, cleanCommon, fade, editing }) {
        const most = Math.floor((1 - LEAST_KEPT) * members.length);
        const dropped = Math.round(wrong * (rare ? cleanRare : cleanCommon));
        const isEdited = editing > 0 && !rare ? editors[editing - 1]() : undefined;
        const trust = new Float64Array(members.length);
        for (let at = 0, gone = 0; at < trust.length; at++) {
          if (gone < most && (at < dropped || isEdited?.(members[at]))) gone++;
          else trust[at] = (1 + exp(-fade * surest)) / (1 + exp(-fade * margins[members[at]]));
        }
        return trust;
      },
      growth: ({ balance }) => pow(Math.max(...sizes) / members.length, balance),
    };
  });
}
