import type { Output } from "../../core/operators/outputs.ts";
import type { PreparationChoice } from "../../core/preparation/fit.ts";
import type { Preparation } from "../../core/preparation/preparation.ts";
import type { ExportContext, Exporter, NamedStep } from "../../export/exporter.ts";
import { exportColumns, exportImputer, exportPooledOneHot } from "../../export/preparation.ts";
import { Code, type Script, tuple } from "../../export/python.ts";
import { numbersOf } from "./search/intake.ts";
import { LEAST_VALUES_KEPT } from "./search/operations.ts";
import { leavesAsIs, type NumericColumns, numericAfter, type Operation, STEP_OF } from "./search/pipeline.ts";
import { STEP_NAMES } from "./search/prototypes.ts";
import type { PipelineStep } from "./search/step.ts";

function exportNumberImputer(script: Script, strategy: string): Code {
  if (strategy !== "iterative") return exportImputer(script, strategy);
  script.name("sklearn.experimental.enable_iterative_imputer");
  // In scikit-learn 1.8 it writes to its input, which pandas 3 forbids, so it gets a copy.
  return script.call(
    "sklearn.pipeline.make_pipeline",
    {},
    script.call("sklearn.preprocessing.FunctionTransformer", {}, script.name("numpy.array")),
    script.call("sklearn.impute.IterativeImputer", { skip_complete: true, keep_empty_features: true }),
  );
}

function exportEncoder(script: Script, encode: string, fitted: Preparation[]): Code {
  if (encode === "pooled") return exportPooledOneHot(script, fitted);
  if (encode === "one-hot")
    return script.call("sklearn.preprocessing.OneHotEncoder", {
      handle_unknown: "ignore",
      sparse_output: false,
    });
  return script.call("sklearn.preprocessing.OrdinalEncoder", {
    handle_unknown: "use_encoded_value",
    unknown_value: -1,
    encoded_missing_value: -1,
  });
}

function exportCategories(
  script: Script,
  { fillsCategories, encode }: PreparationChoice,
  fitted: Preparation[],
): Code {
  if (!fillsCategories) return exportEncoder(script, encode, fitted);
  script.define(`
def as_objects(table):
    """SimpleImputer refuses a table of booleans, and would turn codes into floats."""
    return table.astype(object)`);
  const asObjects = script.call("sklearn.preprocessing.FunctionTransformer", {}, new Code("as_objects"));
  return script.call(
    "sklearn.pipeline.make_pipeline",
    {},
    asObjects,
    exportImputer(script, "most_frequent"),
    exportEncoder(script, encode, fitted),
  );
}

function exportOperation(operation: Operation, context: ExportContext): Code {
  const { script, recipe } = context;
  const preprocessor = (name: string, keywords = {}): Code =>
    script.call(`sklearn.preprocessing.${name}`, keywords);
  switch (operation.operator) {
    case "standard":
      return preprocessor("StandardScaler", { with_mean: operation.centre, with_std: operation.scale });
    case "power":
      return preprocessor("PowerTransformer");
    case "min-max":
      return preprocessor("MinMaxScaler");
    case "robust":
      return preprocessor("RobustScaler", {
        with_centering: operation.centre,
        with_scaling: operation.scale,
        quantile_range: tuple(operation.tail, 100 - operation.tail),
      });
    case "bins":
      return preprocessor("KBinsDiscretizer", {
        n_bins: operation.bins,
        encode: operation.encode === "ordinal" ? "ordinal" : "onehot-dense",
        strategy: operation.strategy,
        quantile_method: operation.strategy === "quantile" ? "linear" : undefined,
        subsample: null,
      });
    case "threshold":
      return preprocessor("Binarizer", { threshold: operation.threshold });
    case "pca":
      return script.call("sklearn.decomposition.PCA", {
        n_components: operation.components,
        random_state: 0,
      });
    case "best": {
      const test = recipe.target.problem === "classification" ? "f_classif" : "f_regression";
      return script.call(
        "sklearn.feature_selection.SelectKBest",
        { k: operation.columns },
        script.name(`sklearn.feature_selection.${test}`),
      );
    }
    case "pca+best":
      return script.call(
        "sklearn.pipeline.make_union",
        {},
        exportOperation({ ...operation, operator: "pca" }, context),
        exportOperation({ ...operation, operator: "best" }, context),
      );
    case "near-miss":
      return script.call("imblearn.under_sampling.NearMiss", { n_neighbors: operation.neighbours });
    case "smote":
      return script.call("imblearn.over_sampling.SMOTE", {
        k_neighbors: operation.neighbours,
        random_state: operation.seed,
      });
    case "condensed":
      return script.call("imblearn.under_sampling.CondensedNearestNeighbour", {
        random_state: operation.seed,
      });
  }
}

const UNFLATTENING = `
class Unflattening(TransformerMixin, BaseEstimator):
    """Applies a step to each column. One that it would leave with under a share of its values gets the other step."""

    def __init__(self, step, other, share):
        self.step, self.other, self.share = step, other, share

    def fit(self, X, y=None):
        self.steps_ = []
        for column in asarray(X, float).T[:, :, None]:
            step, values = clone(self.step).fit(column), len(unique(column))
            flattens = values > 1 and len(unique(step.transform(column), axis=0)) < max(2, self.share * values)
            self.steps_.append(clone(self.other).fit(column) if flattens else step)
        return self

    def transform(self, X):
        return hstack([step.transform(column) for step, column in zip(self.steps_, asarray(X, float).T[:, :, None])])`;

/** Whether the operation passed over any of the leading numbers, which it would have flattened. */
function sparesColumns({ operator }: Operation, outputs: Output[], numbers: number): boolean {
  const spared = { power: "scale", bins: "copy", threshold: "copy" }[operator as string];
  return outputs.some((output) => output.kind === spared && "from" in output && output.from < numbers);
}

function unflattening(script: Script, step: Code, { operator }: Operation): Code {
  script.define(
    UNFLATTENING,
    "numpy.asarray numpy.hstack numpy.unique sklearn.base.BaseEstimator sklearn.base.TransformerMixin sklearn.base.clone",
  );
  const other = script.call(
    `sklearn.preprocessing.${operator === "power" ? "StandardScaler" : "FunctionTransformer"}`,
  );
  return script.call("Unflattening", { share: operator === "power" ? LEAST_VALUES_KEPT : 0 }, step, other);
}

function onLeadingNumbers(script: Script, estimator: Code, count: number): Code {
  const numbers = tuple("numbers", estimator, script.call("slice", {}, count));
  return script.call("sklearn.compose.ColumnTransformer", { remainder: "passthrough" }, [numbers]);
}

export const exportPipeline: Exporter<PipelineStep> = ({ pipeline, fitted }, context) => {
  if (leavesAsIs(pipeline)) return {};
  const { script } = context;
  const transforms = [...fitted.transforms];
  let count = numbersOf(fitted.intake).length;
  const numbers = numbersOf(fitted.intake);
  const columns = exportColumns(context, {
    number: () => exportNumberImputer(script, pipeline.intake.impute),
    category: () => exportCategories(script, pipeline.intake, fitted.intake.columns),
  });
  const steps: NamedStep[] = [];
  let numeric: NumericColumns =
    numbers.length === 0 ? "none" : numbers.length === fitted.intake.columns.length ? "all" : "given";
  for (const operation of pipeline.operations) {
    const step = STEP_OF[operation.operator];
    const scope = step === "N" || step === "D" ? numeric : "all";
    const outputs = step === "R" ? [] : (transforms.shift() ?? []);
    if (scope !== "none") {
      const plain = exportOperation(operation, context);
      const estimator = sparesColumns(operation, outputs, count)
        ? unflattening(script, plain, operation)
        : plain;
      steps.push([
        STEP_NAMES[step],
        scope === "all" ? estimator : onLeadingNumbers(script, estimator, count),
      ]);
    }
    numeric = numericAfter(numeric, operation);
    if (step === "F") count = outputs.length;
  }
  return {
    preparation: [columns],
    steps,
  };
};
