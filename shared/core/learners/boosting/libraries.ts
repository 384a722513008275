// XGBoost's and LightGBM's parameters, under the names and defaults of their scikit-learn classes.
import type { Parameter, Parameters, ParameterValue, ParameterValues } from "../../parameters.ts";
import { defaultsOf } from "../../parameters.ts";
import type { BoostingSettings } from "./settings.ts";
import { HIDDEN_PARAMETERS, OWN_PARAMETERS } from "./settings.ts";

/** One of a library's parameters: our setting, its default there, and its other names. */
type Entry = [setting: keyof BoostingSettings, usual: ParameterValue, aliases?: string];

export interface Library {
  entries: Record<string, Entry>;
  /** What the library does, and has no parameter for. */
  fixed: Partial<BoostingSettings>;
  /** Parameters that change nothing here, each with the values that it may have; none means any. */
  inert: Record<string, ParameterValue[]>;
}

const anyValue = (names: string): Library["inert"] =>
  Object.fromEntries(names.split(" ").map((name) => [name, []]));

export const XGBOOST: Library = {
  entries: {
    n_estimators: ["rounds", 100, "num_boost_round num_round"],
    learning_rate: ["learningRate", 0.3, "eta"],
    early_stopping_rounds: ["patience", 0],
    max_depth: ["maxDepth", 6],
    max_leaves: ["maxLeaves", 0],
    grow_policy: ["growth", "depthwise"],
    min_child_weight: ["minChildWeight", 1],
    reg_lambda: ["lambda", 1, "lambda"],
    reg_alpha: ["alpha", 0, "alpha"],
    gamma: ["gamma", 0, "min_split_loss"],
    max_delta_step: ["maxStep", 0],
    subsample: ["rowShare", 1],
    colsample_bytree: ["columnShare", 1],
    colsample_bylevel: ["depthColumnShare", 1],
    colsample_bynode: ["nodeColumnShare", 1],
    max_bin: ["bins", 256],
    scale_pos_weight: ["positiveWeight", 1],
    max_cat_to_onehot: ["oneHotLevels", 4],
    max_cat_threshold: ["mostSplitLevels", 64],
    random_state: ["seed", 0, "seed"],
  },
  fixed: {
    asXgboost: true,
    minLeafRows: 0,
    minBinRows: 1,
    minGroupRows: 0,
    levelSmoothing: 0,
    levelLambda: 0,
  },
  inert: {
    ...anyValue(
      "n_jobs nthread verbosity device eval_metric enable_categorical num_class importance_type use_label_encoder",
    ),
    booster: ["gbtree"],
    tree_method: ["auto", "hist"],
    objective: ["binary:logistic", "multi:softprob", "multi:softmax", "reg:squarederror"],
  },
};

export const LIGHTGBM: Library = {
  entries: {
    n_estimators: ["rounds", 100, "num_iterations num_boost_round num_trees num_rounds"],
    learning_rate: ["learningRate", 0.1, "eta shrinkage_rate"],
    early_stopping_rounds: ["patience", 0, "early_stopping_round early_stopping"],
    num_leaves: ["maxLeaves", 31, "max_leaves"],
    max_depth: ["maxDepth", -1],
    min_child_samples: ["minLeafRows", 20, "min_data_in_leaf min_data min_samples_leaf"],
    min_child_weight: ["minChildWeight", 1e-3, "min_sum_hessian_in_leaf"],
    reg_lambda: ["lambda", 0, "lambda_l2 lambda"],
    reg_alpha: ["alpha", 0, "lambda_l1"],
    min_split_gain: ["gamma", 0, "min_gain_to_split"],
    max_delta_step: ["maxStep", 0],
    subsample: ["rowShare", 1, "bagging_fraction"],
    subsample_freq: ["roundsADraw", 0, "bagging_freq"],
    colsample_bytree: ["columnShare", 1, "feature_fraction"],
    colsample_bynode: ["nodeColumnShare", 1, "feature_fraction_bynode"],
    max_bin: ["bins", 255],
    min_data_in_bin: ["minBinRows", 3],
    class_weight: ["classWeights", "none"],
    scale_pos_weight: ["positiveWeight", 1],
    is_unbalance: ["unbalanced", false, "unbalance"],
    max_cat_to_onehot: ["oneHotLevels", 4],
    max_cat_threshold: ["mostSplitLevels", 32],
    min_data_per_group: ["minGroupRows", 100],
    cat_smooth: ["levelSmoothing", 10],
    cat_l2: ["levelLambda", 10],
    random_state: ["seed", 0, "seed random_seed"],
  },
  fixed: {},
  inert: {
    ...anyValue(
      "n_jobs num_threads verbose verbosity metric num_class importance_type force_col_wise force_row_wise deterministic",
    ),
    boosting_type: ["gbdt"],
    boosting: ["gbdt"],
    objective: ["binary", "multiclass", "regression", "regression_l2", "l2", "mse", "rmse"],
  },
};

const ALL_PARAMETERS: Parameters<BoostingSettings> = { ...OWN_PARAMETERS, ...HIDDEN_PARAMETERS };

export function parametersOf({ entries }: Library): Parameters {
  return Object.fromEntries(
    Object.entries(entries).map(([name, [setting, usual, aliases]]) => {
      const parameter: Parameter = {
        ...ALL_PARAMETERS[setting],
        default: usual,
        aliases: aliases?.split(" "),
      };
      // LightGBM says "no limit" with -1.
      return [name, usual === -1 ? { ...parameter, min: -1 } : parameter];
    }),
  );
}

/** With no library, the values are `boosting`'s own. */
export function settingsOf(values: ParameterValues, library?: Library): BoostingSettings {
  const given = Object.entries(values).map(([name, value]) => [library?.entries[name][0] ?? name, value]);
  return { ...defaultsOf(ALL_PARAMETERS), ...library?.fixed, ...Object.fromEntries(given) };
}
