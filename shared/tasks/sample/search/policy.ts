import { streamOf } from "../../../core/methods/method.ts";
import { range } from "../../../core/numeric/arrays.ts";
import { joinSynthetic } from "../../../core/operators/smote.ts";
import { GREATEST, type Policy, type PolicyClass } from "../../../core/policy/policy.ts";
import type { PolicyScheme } from "../../../core/policy/search.ts";
import { unchanged } from "../../../core/resampling/classics.ts";
import { pickSynthetic, pointsOf, synthesise } from "../../../core/resampling/points.ts";
import { restoreLostClasses, type Sample, withSynthetic } from "../../../core/resampling/sample.ts";
import type { SamplingSettings } from "./settings.ts";

function rowsWanted({ members, growth }: PolicyClass, policy: Pick<Policy, "balance" | "fill">): number {
  return Math.round(members.length * (growth(policy) * (1 + policy.fill) - 1));
}

/**
 * All the rows that any policy could add are synthesised first. A policy is then only counts over one fixed
 * table, so the learner is prepared once. A new row is used only if both rows that it mixes are kept.
 */
export const samplingPolicy: PolicyScheme<SamplingSettings, Sample> = {
  unchanged,
  prepare(context, classes) {
    const { dataset, settings } = context;
    const { labelled } = dataset;
    const random = streamOf(context, "synthesis");
    const points = pointsOf(dataset);
    const parts = classes.map((each) => {
      const most = Math.max(
        rowsWanted(each, { balance: 1, fill: 0 }),
        rowsWanted(each, { balance: 0.5, fill: settings.mostFill }),
      );
      return synthesise(
        dataset,
        points,
        { members: each.members, count: settings.underSampleOnly ? 0 : most },
        random,
      );
    });
    const pool = joinSynthetic(parts);
    const lots = Float64Array.from(labelled, random);
    const allowed = (policy: Policy): Policy => ({
      ...policy,
      fill: (policy.fill * settings.mostFill) / GREATEST.fill,
    });

    function countsOf(policy: Policy): Float64Array {
      const counts = new Float64Array(labelled.length + pool.gaps.length);
      const kept = new Uint8Array(dataset.target.values.length);
      const greatestGrowth = Math.max(...classes.map(({ growth }) => growth(policy)));
      let first = labelled.length;
      for (const [label, each] of classes.entries()) {
        // With no rows to add, the common classes are thinned instead.
        const share = settings.underSampleOnly ? each.growth(policy) / greatestGrowth : 1;
        for (const position of each.members.subarray(each.dropped(policy))) {
          counts[position] = kept[labelled[position]] = +(lots[position] < share);
        }
        const { parents, neighbours } = parts[label];
        const wanted = Math.min(parents.length, rowsWanted(each, policy));
        for (let at = 0; at < wanted; at++) counts[first + at] = kept[parents[at]] & kept[neighbours[at]];
        first += parents.length;
      }
      return counts;
    }

    return {
      dataset: withSynthetic(dataset, pool),
      choiceOf: (policy) => ({ weights: countsOf(allowed(policy)), repeated: true }),
      answerOf(policy) {
        const { counts } = unchanged(dataset);
        const chosen = countsOf(allowed(policy));
        for (const [position, row] of labelled.entries()) counts[row] = chosen[position];
        restoreLostClasses(dataset, counts);
        const used = range(pool.gaps.length).filter((at) => chosen[labelled.length + at] > 0);
        return { counts, synthetic: pickSynthetic(pool, used), policy: allowed(policy) };
      },
    };
  },
};
