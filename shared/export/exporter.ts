import type { RecipeFrame } from "../core/chain/recipe.ts";
import type { ColumnSchema } from "../core/table/schema.ts";
import type { Code, Script } from "./python.ts";

export type NamedStep = [name: string, estimator: Code];

/** What one step of a recipe changes in the exported pipeline. Anything absent is left as it is. */
export interface Part {
  /** On the DataFrame of the columns as they were read. */
  before?: NamedStep[];
  /** In place of the fixed preparation. The first of them is given that DataFrame. */
  preparation?: NamedStep[];
  /** Between the preparation and the learner. */
  steps?: NamedStep[];
  /** The last step, in place of the learner. */
  last?: Code;
  /** Gives the name of a subclass of the learner's class, to use in its place. */
  subclass?(base: string): string;
}

export interface ExportContext {
  script: Script;
  recipe: RecipeFrame;
  /** The features that the export reads. */
  columns: ColumnSchema[];
}

export type Exporter<Step = never> = (step: Step, context: ExportContext) => Part;
