import { learners } from "../core/learners/registry.ts";
import { LEAST_ROWS_A_LEVEL, MOST_INDICATORS } from "../core/table/preparation.ts";
import type { ExportContext, NamedStep } from "./exporter.ts";
import { type Code, type Script, tuple } from "./python.ts";

/** An estimator for each type of column. Each is made only if the recipe has such columns. */
interface ByType {
  number(): Code;
  category(): Code;
}

export function exportImputer(script: Script, strategy: string): Code {
  return script.call("sklearn.impute.SimpleImputer", { strategy, keep_empty_features: true });
}

export function exportPooledOneHot(script: Script): Code {
  return script.call("sklearn.preprocessing.OneHotEncoder", {
    min_frequency: LEAST_ROWS_A_LEVEL,
    max_categories: MOST_INDICATORS,
    handle_unknown: "infrequent_if_exist",
    sparse_output: false,
  });
}

/** Picks the recipe's columns from a DataFrame by name, and gives the numbers and then the categories. */
export function exportColumns({ script, recipe }: ExportContext, estimators: ByType): NamedStep {
  const groups = [
    ["number", "numbers"],
    ["category", "categories"],
  ] as const;
  const parts = groups.flatMap(([type, label]) => {
    const names = recipe.model.preparation.filter((column) => column.type === type).map(({ name }) => name);
    return names.length > 0
      ? tuple(label, estimators[type](), script.constant(label.toUpperCase(), names))
      : [];
  });
  return ["columns", script.call("sklearn.compose.ColumnTransformer", {}, parts)];
}

/** What core/table/preparation.ts does, and the standardising that some learners get. */
export function exportFixedPreparation(context: ExportContext): NamedStep[] {
  const { script, recipe } = context;
  const columns = exportColumns(context, {
    number: () => exportImputer(script, "mean"),
    category: () => exportPooledOneHot(script),
  });
  if (!learners[recipe.model.name]?.wantsStandardised) return [columns];
  return [columns, ["standardise", script.call("sklearn.preprocessing.StandardScaler")]];
}
