import { cart } from "./cart.ts";
import { gaussianNaiveBayes } from "./gnb.ts";
import type { Learner } from "./learner.ts";
import { linearRegression } from "./linear.ts";

export const learners: Record<string, Learner> = {
  cart,
  gnb: gaussianNaiveBayes,
  linear: linearRegression,
};
