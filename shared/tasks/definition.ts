import type * as z from "zod";
import type { Recipe, RecipeFrame } from "../core/chain/recipe.ts";
import type { Finding, RecipeStep, TaskSearch } from "../core/chain/task-search.ts";
import type { Settings } from "../core/settings.ts";
import type { Dataset } from "../core/table/dataset.ts";
import type { Verdict } from "../core/verdict/verdict.ts";
import type { ExportContext, Part } from "../export/exporter.ts";
import type { Rewrite } from "../formats/rewrite.ts";
import type { Section } from "../report/section.ts";

/** The settings of another task on the same problem, for this model. */
export type ResolvePart = (step: { task: string; [option: string]: unknown }, model: string) => Settings;

/**
 * All that there is to a task. `Step` goes into recipe.json and `Changes` into result.json, so both are plain JSON.
 */
export interface TaskDefinition<
  Options extends Settings = Settings,
  Answer = unknown,
  Step extends RecipeStep = RecipeStep,
  Changes = unknown,
  Own extends z.ZodObject = z.ZodObject,
> {
  description: string;
  /** Its methods, fitted step and rivals: the `search` that its search/index.ts exports. */
  search: TaskSearch<Options, Answer, Step>;
  /** The task's own options, beside those that all tasks have. */
  options: Own;
  /** Bundles of option values. */
  presets: Record<string, (dataset: Dataset) => Partial<Options>>;
  /**
   * Values for the options that neither the user nor a preset chose. A budget may fit itself to the
   * table's shape, but never to the clock.
   */
  defaults(dataset: Dataset, chosen: Partial<Options>): Partial<Options>;
  /** Refuses what cannot work, before any search. It may return the settings with names made exact. */
  check?(dataset: Dataset, settings: Options, resolve: ResolvePart): Options;
  /** The default metric for classes, of any chain that it is in. */
  classMetric?: string;
  /** The methods whose genome has a gene for each row, and not about one for each column. */
  rowWiseMethods?: string[];
  /** The most columns that it may add, for estimating memory. */
  mostNewColumns?(settings: Options): number;
  /** Whether it makes features from columns that no model takes as they are. It finds them in `dataset.spare`. */
  readsSpare?(given: Partial<Options>): boolean;
  /** It chooses its own steps and their budgets, so it is in no chain, and takes no options of a search. */
  plansItself?: boolean;

  /** It never expands all the columns of a sparse table at once. */
  staysSparse?: boolean;
  /** Its output is for the model alone, so no step can follow it. */
  endsChain?: boolean;
  /** Names that the output adds, which the training table must not have. */
  addedColumns?: string[];

  stepSchema: z.ZodType<Step>;
  /** Whether a stored step makes sense beside the rest of its recipe. */
  suits?(step: Step, recipe: RecipeFrame): boolean;
  /** The job's own output table, from a table with these names. By default, what `apply` gives. */
  output?(finding: Finding<Options, Answer>, names: string[]): Rewrite;
  extraFiles?(finding: Finding<Options, Answer>): Record<string, string>;

  /** `inFolds` has the step that each outer fold found. */
  changes(finding: Finding<Options, Answer>, inFolds: Step[]): Changes;
  sections(changes: Changes, settings: Options): Section[];
  /** A sentence for the verdict, on what its steps added. `narrowing` says how many of the columns are still needed. */
  account?(changes: Changes, settings: Options, verdict: Verdict, narrowing?: string): string;
  /** For `compare`: the columns that a stored result kept, or `undefined` if it is damaged. */
  keptColumns?(changes: unknown): string[] | undefined;
  exportStep(step: Step, context: ExportContext): Part;
  /** For a step that is itself the model: other ways to write it, by name, and the others that a user may choose. */
  notations?: Record<string, { write(step: Step, recipe: Recipe): string }>;
  alternatives?(step: Step): Step[];
}
