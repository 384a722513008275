import { learners } from "../../../core/learners/registry.ts";
import { sum } from "../../../core/numeric/arrays.ts";
import {
  type ChoiceSpace,
  choiceSpace,
  type Grid,
  type Slot,
} from "../../../core/optimizers/choice-space.ts";
import type { ParameterValue, ParameterValues } from "../../../core/parameters.ts";
import type { PreparationChoice } from "../../../core/preparation/fit.ts";
import { fitPreparation, NATIVE } from "../../../core/preparation/fit.ts";
import { featureOfColumns } from "../../../core/preparation/preparation.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import { classSizes } from "../../../core/table/dataset.ts";
import type { Operation, Pipeline, PipelineContext, PipelineSettings } from "./pipeline.ts";
import type { StepLetter } from "./prototypes.ts";
import { RANGES } from "./ranges.ts";

export interface PipelineSpace {
  space: ChoiceSpace;
  decode(genome: Float32Array): Pipeline;
}

// Past these, an operator costs far more than the rest of a search, here or in the export.
const MOST_ITERATIVE_COLUMNS = 40;
const MOST_CONDENSED_ROWS = 10_000;
const MOST_INDICATOR_CELLS = 1 << 25;

const NONE: Grid = { operator: ["none"] };

/** Each step's choices, and what else decides which of them the table allows. */
type Slots = Record<StepLetter, Slot> & { ordinalWidth: number; hasNumbers: boolean };

type Test = (name: string, value: ParameterValue, place: number) => boolean;

/** A grid that is left with no value for a setting goes. */
function narrowed(slot: Slot, keeps: Test): Slot {
  return slot
    .map((grid) =>
      Object.fromEntries(
        Object.entries(grid).map(([name, values]) => [
          name,
          values.filter((value, place) => keeps(name, value, place)),
        ]),
      ),
    )
    .filter((grid) => Object.values(grid).every((values) => values.length > 0));
}

const forced = (slot: Slot): Slot => narrowed(slot.slice(0, 1), (_name, _value, place) => place === 0);

function shapeOf({ features, labelled, target }: Dataset) {
  const numbers = features.filter((column) => column.type === "number");
  const categories = features.filter((column) => column.type === "category");
  return {
    numbers: numbers.length,
    /** The columns that the intake makes, under a pooled or an ordinal encoding. */
    widths: ["pooled", "ordinal"].map(
      (encode) =>
        featureOfColumns(
          fitPreparation(features, labelled, { impute: "mean", fillsCategories: false, encode }),
        ).length,
    ),
    rarest: Math.min(...classSizes(target, labelled)),
    indicators: sum(categories.map(({ levels }) => levels.length)),
    blankNumbers: numbers.some(({ values }) => labelled.some((row) => Number.isNaN(values[row]))),
    blankCategories: categories.some(({ codes }) => labelled.some((row) => codes[row] < 0)),
  };
}

/** Each step's choices, less those that could make no difference on this table, or could not be afforded. */
export function slotsFor({ dataset, settings }: PipelineContext): Slots {
  const { I, E, N, D, F, R } = RANGES[settings.ranges].steps;
  const { numbers, indicators, widths, rarest, blankNumbers, blankCategories } = shapeOf(dataset);
  const rows = dataset.labelled.length;
  const imputers = narrowed(I, (name, value, place) => {
    if (name === "fillsCategories") return blankCategories || place === 0;
    return (blankNumbers || place === 0) && (value !== "iterative" || numbers <= MOST_ITERATIVE_COLUMNS);
  });
  const encoders = rows * indicators > MOST_INDICATOR_CELLS ? RANGES.wide.steps.E : E;
  const inFold = (count: number): number => Math.floor(count * (1 - 1 / settings.folds));
  const fitsRows: Test = (name, value) =>
    name === "neighbours"
      ? Number(value) < inFold(rarest)
      : value !== "condensed" || rows <= MOST_CONDENSED_ROWS;
  const fitsColumns: Test = (name, size) =>
    name === "operator" ||
    Number(size) <= (name === "components" ? Math.min(widths[0], inFold(rows)) : widths[0]);
  const samplers = R.map((grid) => (grid.seed ? { ...grid, seed: [settings.seed >>> 0] } : grid));
  return {
    I: blankNumbers || blankCategories ? imputers : forced(I),
    E: indicators > 0 ? encoders : forced(encoders),
    N: [NONE, ...N],
    D: [NONE, ...D],
    F: [NONE, ...narrowed(F, fitsColumns)],
    R: [NONE, ...narrowed(samplers, fitsRows)],
    ordinalWidth: widths[1],
    hasNumbers: numbers > 0,
  };
}

/** Sizes are offered for the widest encoding, and are cut to a narrower one. */
function within(operation: ParameterValues, width: number): ParameterValues {
  const sizes = ["components", "columns"].filter((name) => name in operation);
  return {
    ...operation,
    ...Object.fromEntries(sizes.map((name) => [name, Math.min(Number(operation[name]), width)])),
  };
}

/** The paper's baseline has the forced steps alone. Ours is as near as can be to what the untouched model gets. */
export function baselineSpace(slots: Slots, settings: PipelineSettings): PipelineSpace {
  const { space, decode } = prototypeSpace(slots, "", settings);
  const { native, wantsStandardised } = learners[settings.model];
  if (settings.ranges === "paper") return { space, decode };
  const operations: Operation[] =
    wantsStandardised && slots.hasNumbers ? [{ operator: "standard", centre: true, scale: true }] : [];
  return {
    space,
    decode: (genome) => ({ ...decode(genome), operations, ...(native && { intake: NATIVE }) }),
  };
}

/** Where a prototype lacks I or E, they are forced. The model keeps the settings that it was given. */
export function prototypeSpace(
  slots: Slots,
  prototype: string,
  { modelOptions }: PipelineSettings,
): PipelineSpace {
  const intake = (["I", "E"] as const).map((step) =>
    prototype.includes(step) ? slots[step] : forced(slots[step]),
  );
  // With no numbers, there is nothing to normalise or discretise until F has made some.
  const letters = slots.hasNumbers
    ? prototype
    : prototype.replace(/^[^F]*/, (first) => first.replace(/[ND]/g, ""));
  const later = [...letters.replace(/[IE]/g, "")].map((step) => slots[step as StepLetter]);
  const space = choiceSpace([...intake, ...later]);
  return {
    space,
    decode(genome) {
      const [imputing, encoding, ...steps] = space.decode(genome);
      // A scaler that neither centres nor scales is no step at all.
      const operations = steps.filter(
        ({ operator, centre, scale }) => operator !== "none" && !(centre === false && scale === false),
      );
      return {
        intake: { ...imputing, ...encoding } as PreparationChoice,
        operations: (encoding.encode === "ordinal"
          ? operations.map((each) => within(each, slots.ordinalWidth))
          : operations) as Operation[],
        modelOptions,
      };
    },
  };
}

export function tunedSettings({ ranges, model, tuned }: PipelineSettings): Grid {
  return Object.fromEntries(tuned.map((name) => [name, RANGES[ranges].models[model][name]]));
}

export function tuningSpace(pipeline: Pipeline, settings: PipelineSettings): PipelineSpace {
  const space = choiceSpace([[tunedSettings(settings)]]);
  return {
    space,
    decode: (genome) => ({
      ...pipeline,
      modelOptions: { ...settings.modelOptions, ...space.decode(genome)[0] },
    }),
  };
}
