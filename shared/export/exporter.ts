import type { RecipeFrame } from "../core/chain/recipe.ts";
import type { ParameterValues } from "../core/parameters.ts";
import type { ColumnSchema } from "../core/table/schema.ts";
import type { Script } from "./python.ts";
import { Code } from "./python.ts";

export type NamedStep = [name: string, estimator: Code];

/** What one step of a recipe changes in the exported pipeline. Anything absent is left as it is. */
export interface Part {
  /** Steps before the preparation, which take and give a DataFrame. */
  before?: NamedStep[];
  /** Columns that it reads beside the features. */
  reads?: string[];
  /** Steps in place of the fixed preparation. The first is given that DataFrame. */
  preparation?: NamedStep[];
  /** Between the preparation and the learner. */
  steps?: NamedStep[];
  /** Its steps cannot take blanks or categories, even where the learner can. */
  needsNumbers?: boolean;
  /** The last step, in place of the learner. */
  last?: Code;
  /** Gives the estimator that holds the whole pipeline. */
  around?(pipeline: Code): Code;
  /** Gives the name of a subclass of the learner's class, to use in its place. */
  subclass?(base: string): string;
}

export interface ExportContext {
  script: Script;
  recipe: RecipeFrame;
  /** The features that reach this part of the pipeline, and are used. */
  columns: ColumnSchema[];
  /** Its step's place in the recipe. */
  position: number;
}

export type Exporter<Step = never> = (step: Step, context: ExportContext) => Part;

export type Kind = "Classifier" | "Regressor";
export type LearnerExporter = (script: Script, settings: ParameterValues, kind: Kind) => Code;

/** The same call, of a subclass. */
export function asSubclass({ open, items, close }: Code, subclassOf: (base: string) => string): Code {
  return new Code(`${subclassOf(open.slice(0, -1))}(`, items, close);
}
