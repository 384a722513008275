import { streamOf } from "../../../core/methods/method.ts";
import { range, tally } from "../../../core/numeric/arrays.ts";
import { joinSynthetic } from "../../../core/operators/smote.ts";
import type { Policy, PolicyClass } from "../../../core/policy/policy.ts";
import { policyClasses } from "../../../core/policy/policy.ts";
import type { PolicyScheme } from "../../../core/policy/search.ts";
import { unchanged } from "../../../core/resampling/classics.ts";
import { pickSynthetic, pointsOf, synthesise } from "../../../core/resampling/points.ts";
import { restoreLostClasses, type Sample, withSynthetic } from "../../../core/resampling/sample.ts";
import type { SamplingSettings } from "./settings.ts";
import { labelSynthetic, TEACHING_NEIGHBOURS } from "./teaching.ts";

/** For each of the class's own rows. */
function extraRows({ growth }: PolicyClass, policy: Policy): number {
  return growth(policy) * (1 + policy.fill) - 1;
}

function syntheticRows(each: PolicyClass, policy: Policy): number {
  return Math.round((1 - policy.copies) * extraRows(each, policy) * each.members.length);
}

/**
 * All the rows that any policy could add are synthesised first. A policy is then only counts over one fixed
 * table, so the learner is prepared once.
 */
export const samplingPolicy: PolicyScheme<SamplingSettings, Sample> = {
  unchanged,
  kinds: [
    { balance: 0.7, cleanCommon: 1, fill: 6 },
    { balance: 0.7, cleanCommon: 1, fill: 2 },
    { balance: 0.5, cleanCommon: 0.5, fill: 1 },
    { balance: 0.7, cleanCommon: 0.5, fade: 2, fill: 1, copies: 1 },
  ],
  inertGenes: ({ underSampleOnly }) => (underSampleOnly ? ["fill", "copies", "borderline"] : []),
  prepare(context, { margins, classify }, policies) {
    const { dataset, settings } = context;
    const { labelled } = dataset;
    const classes = policyClasses(dataset, margins);
    const random = streamOf(context, "synthesis");
    const points = pointsOf(dataset);
    const parts = classes.map((each) => {
      // Under `borderline`, up to half of the parents are passed over.
      const needs = policies.map((policy) => syntheticRows(each, policy) / (1 - policy.borderline / 2));
      const count = settings.underSampleOnly ? 0 : Math.ceil(Math.max(...needs));
      const isMember = tally(each.members, labelled.length);
      const mayBeParent = (position: number): boolean => isMember[position] > 0;
      return synthesise(
        dataset,
        points,
        { members: range(labelled.length), mayBeParent, count, neighbours: TEACHING_NEIGHBOURS },
        random,
      );
    });
    const drawn = joinSynthetic(parts);
    const { pool, usable } = labelSynthetic(dataset, drawn, classify);
    // The same draws round every policy's counts, so that policies differ by no luck.
    const lots = Float64Array.from(range(labelled.length + pool.gaps.length), random);
    const passes = pool.gaps.map(random);
    const isSafe = new Uint8Array(dataset.target.values.length);
    for (const { members } of classes)
      for (const position of members.subarray(members.length / 2)) isSafe[labelled[position]] = 1;

    function countsOf(policy: Policy): Float64Array {
      const counts = new Float64Array(lots.length);
      const trusts = new Float64Array(isSafe.length);
      const greatestGrowth = Math.max(...classes.map(({ growth }) => growth(policy)));
      let first = 0;
      for (const [label, each] of classes.entries()) {
        const extra = extraRows(each, policy);
        // With no rows to add, the common classes are thinned instead.
        const copies = settings.underSampleOnly
          ? each.growth(policy) / greatestGrowth
          : 1 + policy.copies * extra;
        for (const [at, trust] of each.trust(policy).entries()) {
          const position = each.members[at];
          trusts[labelled[position]] = trust;
          counts[position] = Math.floor(trust * copies + lots[position]);
        }
        const end = first + parts[label].gaps.length;
        let wanted = syntheticRows(each, policy);
        for (let at = first; at < end && wanted > 0; at++) {
          if (isSafe[drawn.parents[at]] && passes[at] < policy.borderline) continue;
          const trust = usable?.[at] ?? Math.min(trusts[pool.parents[at]], trusts[pool.neighbours[at]]);
          counts[labelled.length + at] = Math.floor(trust + lots[labelled.length + at]);
          wanted--;
        }
        first = end;
      }
      return counts;
    }

    return {
      dataset: withSynthetic(dataset, pool),
      choiceOf: (policy) => ({ weights: countsOf(policy), repeated: true }),
      answerOf(policy) {
        const { counts } = unchanged(dataset);
        const chosen = countsOf(policy);
        for (const [position, row] of labelled.entries()) counts[row] = chosen[position];
        restoreLostClasses(dataset, counts);
        const used = range(pool.gaps.length).filter((at) => chosen[labelled.length + at] > 0);
        return { counts, synthetic: pickSynthetic(pool, used) };
      },
    };
  },
};
