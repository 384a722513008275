// model.bin: the recipe and the fitted learner, which together predict with no training table.

import type { Learnt } from "../core/chain/chain.ts";
import { chainEstimator, chainOf, transformsOf } from "../core/chain/chain.ts";
import type { Coefficients } from "../core/chain/fitted-learner.ts";
import { coefficientsOf } from "../core/chain/fitted-learner.ts";
import type { Recipe } from "../core/chain/recipe.ts";
import type { Estimator } from "../core/chain/task-search.ts";
import { deciding } from "../core/chain/threshold.ts";
import { InputError, quote } from "../core/errors.ts";
import { learners } from "../core/learners/registry.ts";
import { isSealed, seal, unseal } from "../job/checksum.ts";
import type { Reduction } from "../job/reduce.ts";
import { searches } from "../tasks/registry.ts";
import { parseRecipe } from "./recipe.ts";

export const MODEL_FILE = "model.bin";
const FORMAT = "evoprep-model";
const FORMAT_VERSION = 2;

export interface StoredModel extends Learnt {
  recipe: Recipe;
  /** The classes as a program gave them, where those were not text. */
  labels?: (string | number | boolean)[];
}

/** What result.json says of the model. */
export interface ModelSummary {
  /** model.bin holds training rows, as nearest neighbours need. */
  holdsRows: boolean;
  coefficients?: Coefficients[];
  /** The model learnt the target's logarithm, so any coefficients are for that. */
  learnsLogarithm?: boolean;
  threshold?: number;
}

const estimators = new WeakMap<StoredModel, Estimator>();

export function modelOf({ findings }: Reduction, recipe: Recipe): StoredModel {
  const { tables, learner, holdsRows } = chainOf(findings, searches);
  return { recipe, tables, learner, holdsRows };
}

export function endsInModel({ steps }: Recipe): boolean {
  return searches[steps[steps.length - 1].task].estimatorOf !== undefined;
}

export function usesTables({ steps }: Recipe): boolean {
  return transformsOf(steps, searches).some((transform) => transform.usesTables);
}

/** Present if the recipe needs no model.bin, as a formula's does not. */
export function modelOfRecipe(recipe: Recipe): StoredModel | undefined {
  return endsInModel(recipe) && !usesTables(recipe) ? { recipe } : undefined;
}

export function estimatorOf(model: StoredModel): Estimator {
  const { recipe, tables, learner } = model;
  const { preparation, threshold } = recipe.model;
  return estimators.getOrInsertComputed(model, () =>
    deciding(
      chainEstimator({ steps: recipe.steps, preparation, tables, learner }, searches),
      recipe.target.classes.indexOf(recipe.training.positive ?? ""),
      threshold,
    ),
  );
}

export function summaryOf({ recipe, learner, holdsRows = false }: StoredModel): ModelSummary {
  return {
    holdsRows,
    threshold: recipe.model.threshold,
    learnsLogarithm: recipe.steps.some(({ logTarget }) => logTarget) || undefined,
    coefficients: learner && coefficientsOf(learner, recipe.model.preparation, recipe.target.classes),
  };
}

export function encodeModel({ recipe, ...rest }: StoredModel): Uint8Array {
  // As JSON, the recipe is checked and migrated as recipe.json is.
  return seal({ format: FORMAT, version: FORMAT_VERSION, recipe: JSON.stringify(recipe), ...rest });
}

export function decodeModel(bytes: Uint8Array, fileName: string): StoredModel {
  type Stored = Omit<StoredModel, "recipe"> & { format: string; version: number; recipe: string };
  const name = quote(fileName);
  const stored = isSealed(bytes) ? unseal<Stored | null>(bytes, name) : undefined;
  if (stored?.format !== FORMAT)
    throw new InputError(`${name} is not a model, or is damaged. Give a job's folder or its ${MODEL_FILE}.`);
  const { format: _, version, recipe, ...learnt } = stored;
  const { learner } = learnt;
  if (version > FORMAT_VERSION)
    throw new InputError(`${name} was written by a newer evoprep (format ${version}). Upgrade to read it.`);
  if (learner && !Object.hasOwn(learners, learner.name)) missingPart("model", learner.name);
  return { recipe: parseRecipe(recipe, fileName), ...learnt };
}

export function missingPart(kind: string, name: string): never {
  throw new InputError(
    `The ${kind} ${quote(name)} comes from a plug-in, and a result holds no code. Load it with --plugin.`,
  );
}
