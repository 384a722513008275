import type * as z from "zod";
import type { Finding } from "../core/chain/task-search.ts";
import type { ParameterValues } from "../core/parameters.ts";
import type { Settings } from "../core/settings.ts";
import type { Dataset } from "../core/table/dataset.ts";
import type { Rewrite } from "../formats/rewrite.ts";
import type { Section } from "../report/section.ts";
import type { RecipeFrame } from "../results/recipe.ts";

/** A table that is about to be rewritten. */
export interface Incoming {
  fileName: string;
  names: string[];
  /** A cell as a number by the file's own rules; NaN for a blank. */
  numberOf(cell: string): number;
}

export interface ApplyOptions {
  /** Add the model's predictions and probabilities, where the recipe holds a model. */
  predict?: boolean;
}

/**
 * All that a job needs to know of a task besides its search, which is in core/tasks.
 * `Step` goes into recipe.json and `Changes` into result.json, so both are plain JSON.
 */
export interface TaskDefinition<
  Options extends Settings = Settings,
  Answer = unknown,
  Step = unknown,
  Changes = unknown,
> {
  description: string;
  /** The task's own options, beside those that all tasks have. */
  options: z.ZodObject;
  /** Bundles of option values. */
  presets: Record<string, (dataset: Dataset) => Partial<Options>>;
  /**
   * Values for the options that neither the user nor a preset chose. A budget may fit itself to the
   * table's shape, but never to the clock.
   */
  defaults(dataset: Dataset, chosen: Partial<Options>): Partial<Options>;
  /** Refuses what cannot work, before any search. It may return the settings with names made exact. */
  check?(dataset: Dataset, settings: Options): Options;
  /** Names that the output adds, which the table must not have. */
  addedColumns?: string[];

  stepSchema: z.ZodType<Step>;
  /** Whether a stored step makes sense beside the rest of its recipe. */
  suits?(step: Step, recipe: RecipeFrame): boolean;
  recipeStep(finding: Finding<Options, Answer>): Step;
  /** The model's settings in the recipe; by default, those that it was given. */
  tunedModel?(finding: Finding<Options, Answer>): ParameterValues;
  /** What `apply` does to new rows; by default, nothing. */
  apply?(step: Step, table: Incoming, context: { recipe: RecipeFrame } & ApplyOptions): Rewrite;
  /** The job's own output table; by default, what `apply` gives. */
  output?(finding: Finding<Options, Answer>, table: Incoming): Rewrite;
  extraFiles?(finding: Finding<Options, Answer>): Record<string, string>;

  changes(finding: Finding<Options, Answer>): Changes;
  sections(changes: Changes, settings: Options): Section[];
}
