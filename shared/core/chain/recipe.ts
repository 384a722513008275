import type { ParameterValues } from "../parameters.ts";
import type { Preparation } from "../preparation/preparation.ts";
import type { Settings } from "../settings.ts";
import type { Problem } from "../table/dataset.ts";
import type { Schema } from "../table/schema.ts";
import type { RecipeStep } from "./task-search.ts";

/** A recipe apart from its steps. */
export interface RecipeFrame {
  format: "evoprep-recipe";
  version: 2;
  target: { name: string; problem: Problem; classes: string[] };
  schema: Schema;
  /** The features that the job was given. */
  columns: string[];
  /** What fitting it on other rows needs of the job's options. */
  training: Pick<
    Settings,
    "metric" | "cost" | "seed" | "positive" | "weightColumn" | "groupColumn" | "timeColumn"
  >;
  /** `preparation` is for the columns that the last step gives. */
  model: {
    name: string;
    options: ParameterValues;
    preparation: Preparation[];
    /** The probability from which the positive class is predicted. Absent, the likeliest class is. */
    threshold?: number;
  };
}

export interface Recipe extends RecipeFrame {
  /** Each has the form that its task gives it. */
  steps: (RecipeStep & { [field: string]: unknown })[];
}
