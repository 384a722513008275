// What a task gives the engine: its methods, and the fitted step that an answer becomes.

import type { Predictions } from "../learners/learner.ts";
import type { Conclusion, Method, MethodContext, Outcome } from "../methods/method.ts";
import type { ParameterValues } from "../parameters.ts";
import type { Settings } from "../settings.ts";
import type { Dataset } from "../table/dataset.ts";
import type { Matrix } from "../table/matrix.ts";
import type { NewRows } from "../table/new-rows.ts";

/** A task's answer, with the table and the settings that it was found under. */
export interface Answered<Options extends Settings = Settings, Answer = unknown>
  extends MethodContext<Options> {
  answer: Answer;
}

/** A step as a recipe stores it: plain JSON, with none of the user's rows. */
export interface RecipeStep {
  task: string;
}

export interface FittedStep<Step extends RecipeStep = RecipeStep> {
  step: Step;
  /** The training rows' own output, for the next step or the model: narrowed, resampled, weighted or transformed. */
  training: Dataset;
  /** What it learnt that is too large, or too close to the rows, for a recipe. It is plain data, and goes into model.bin. */
  tables?: unknown;
  /** The tables hold training rows. */
  holdsRows?: boolean;
  /** Set by a step that prepares the columns itself. The model then gets them unscaled, and has these settings. */
  modelOptions?: ParameterValues;
}

/** What a step does to new rows. The features that it neither keeps nor makes are dropped. */
export interface Transform {
  /** Features that pass as they are, in training's order. */
  keeps: string[];
  /** The columns that `make` needs, and the names of the columns that it gives. */
  reads: string[];
  makes: string[];
  /** `make` needs the step's tables. The names above never do. */
  usesTables?: boolean;
  /** The new columns, in the order of `makes`. A row's values never depend on the other rows. */
  make?(rows: NewRows): Matrix;
}

/** A fitted model, at the end of a chain. */
export interface Estimator {
  reads: string[];
  /** Classes come with probabilities. */
  predict(rows: NewRows): Predictions;
  /** The significant digits of a predicted number, where the others are noise. */
  digits?: number;
}

/** A simpler alternative, which the verdict compares the result with. */
export interface Rival {
  /** The task and options that give it. The options about the data are the job's own. */
  job: Record<string, unknown>;
  /** For the held-out rows. */
  predict(): Predictions;
}

/** By names that read well in a sentence. */
export type Rivals = Record<string, Rival>;

/** A job that fits the model, and changes nothing. */
export const MODEL_ALONE = { task: "select", method: "none" };

/** The held-out rows that rivals must predict. */
export interface Trial {
  /** The context of the chain's first step, which has the table as it came. */
  untouched: MethodContext;
  rows: NewRows;
  /** From the model that was fitted on the untouched table. */
  predictions: Predictions;
}

/** The pure half of a task, which is all that a worker loads. */
export interface TaskSearch<
  Options extends Settings = Settings,
  Answer = unknown,
  Step extends RecipeStep = RecipeStep,
> {
  methods: Record<string, Method<Options, Answer>>;
  fit(answered: Answered<Options, Answer>): FittedStep<Step>;
  /** The answer that a stored step gives on other rows, with no search. */
  refit(step: Step, context: MethodContext): Answered<Options, Answer>;
  /** Absent where new rows pass unchanged. */
  transformOf?(step: Step, tables?: unknown): Transform;
  /** For a step that is itself the model. */
  estimatorOf?(step: Step): Estimator;
  /** For a step that changes the target's scale: the model's predictions, on the scale from before it. */
  restore?(step: Step, predictions: Predictions): Predictions;
  /** For a task that is made of other tasks: their searches. */
  parts?: Searches;
  /** Turns such a task's finding into a chain of findings, of which the first is the task's own. */
  expand?(finding: Finding<Options, Answer>): Finding[];
  rivals(trial: Trial, finding: Finding<Options, Answer>): Rivals;
  /** About how many candidates its rivals score, where they search. */
  rivalEvaluations?(settings: Options): number;
}

/** By the task's name. */
export type Searches = Record<string, TaskSearch>;

/** A finished search: its answer, and the fitted step that the answer becomes. */
export interface Finding<Options extends Settings = Settings, Answer = unknown>
  extends Answered<Options, Answer>,
    Conclusion<Answer> {
  outcomes: Outcome[][];
  /** Made at the first call. */
  fitted(): FittedStep;
  /** Another task ran it, as one of its parts. */
  isPart?: boolean;
  /** The job as it was given, where the search chose another model. */
  untouched?: MethodContext;
  milestones?: Milestones;
  /** The gain over the untouched table in the search's own trials, which is optimistic. */
  ownGain?: number;
}

/** Each change that a search considered, in order. A change that was kept maps to the chain that ends with it. */
export type Milestones = Record<string, Finding[] | undefined>;

export function untouchedOf([first]: Finding[]): MethodContext {
  return first.untouched ?? first;
}

/** Starts the name of every random stream of one step. Replica 0 finds the answer, and the others are outer folds. */
export function seedOf(seed: number, replica: number, step: number): string {
  return [seed, replica, step].join(" ");
}
