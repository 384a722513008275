import type { RecipeFrame } from "../results/recipe.ts";
import type { Code, Script } from "./python.ts";

export type NamedStep = [name: string, estimator: Code];

/** What one step of a recipe changes in the exported pipeline. Anything absent is left as it is. */
export interface Part {
  /** In place of the fixed preparation. The first of them is given the DataFrame. */
  preparation?: NamedStep[];
  /** Between the preparation and the learner. */
  steps?: NamedStep[];
  /** The last step, where it is not the plain learner. `learner` makes that, for a step that wraps it. */
  last?(learner: () => Code): Code;
}

export interface ExportContext {
  script: Script;
  recipe: RecipeFrame;
}

export type Exporter<Step = never> = (step: Step, context: ExportContext) => Part;
