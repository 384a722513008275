import { boosting, lightgbm, xgboost } from "./boosting/learners.ts";
import { cart } from "./cart.ts";
import { randomForest } from "./forest.ts";
import { gaussianNaiveBayes } from "./gnb.ts";
import { nearestNeighbours } from "./knn.ts";
import type { Learner } from "./learner.ts";
import { linearRegression } from "./linear.ts";
import { logisticRegression } from "./logistic.ts";
import { mlCart } from "./ml-cart.ts";
import { multiLayerPerceptron } from "./mlp.ts";

export const learners: Record<string, Learner> = {
  cart,
  gnb: gaussianNaiveBayes,
  linear: linearRegression,
  logistic: logisticRegression,
  knn: nearestNeighbours,
  forest: randomForest,
  mlp: multiLayerPerceptron,
  boosting,
  xgboost,
  lightgbm,
  "ml-cart": mlCart,
};
