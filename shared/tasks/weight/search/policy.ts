import { mean } from "../../../core/numeric/arrays.ts";
import { type Policy, policyClasses } from "../../../core/policy/policy.ts";
import type { PolicyScheme } from "../../../core/policy/search.ts";
import type { Weighting } from "../../../core/resampling/weights.ts";
import { equalWeights } from "../../../core/resampling/weights.ts";
import type { Settings } from "../../../core/settings.ts";

/** A row weighs its class's growth times its trust. The mean stays 1, so a penalty keeps its strength. */
export const weightingPolicy: PolicyScheme<Settings, Weighting> = {
  unchanged: equalWeights,
  kinds: [
    { balance: 0.5, cleanCommon: 1.5, cleanRare: 0.3 },
    { balance: 0.7, cleanCommon: 0.5, fade: 2 },
    { balance: 0.5, cleanCommon: 1, cleanRare: 0.1 },
    { balance: 1, fade: 1 },
  ],
  inertGenes: () => ["fill", "copies", "borderline"],
  prepare({ dataset }, { margins }) {
    const classes = policyClasses(dataset, margins);
    function weightsOf(policy: Policy): Float64Array {
      const weights = new Float64Array(dataset.labelled.length);
      for (const { members, trust, growth } of classes) {
        const weight = growth(policy);
        for (const [at, own] of trust(policy).entries()) weights[members[at]] = own * weight;
      }
      const usual = mean(weights);
      return weights.map((weight) => weight / usual);
    }
    return {
      dataset,
      choiceOf: (policy) => ({ weights: weightsOf(policy) }),
      answerOf(policy) {
        const { weights } = equalWeights(dataset);
        for (const [position, weight] of weightsOf(policy).entries())
          weights[dataset.labelled[position]] = weight;
        return { weights };
      },
    };
  },
};
