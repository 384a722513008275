import { learners } from "../../../core/learners/registry.ts";
import { sum } from "../../../core/numeric/arrays.ts";
import {
  type ChoiceSpace,
  choiceSpace,
  type Grid,
  type Slot,
} from "../../../core/optimizers/choice-space.ts";
import type { ParameterValue } from "../../../core/parameters.ts";
import type { PreparationChoice } from "../../../core/preparation/fit.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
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

function shapeOf({ features, labelled }: Dataset) {
  const numbers = features.filter((column) => column.type === "number");
  const categories = features.filter((column) => column.type === "category");
  return {
    numbers: numbers.length,
    indicators: sum(categories.map(({ levels }) => levels.length)),
    blankNumbers: numbers.some(({ values }) => labelled.some((row) => Number.isNaN(values[row]))),
    blankCategories: categories.some(({ codes }) => labelled.some((row) => codes[row] < 0)),
  };
}

/** Each step's choices, less those that could make no difference on this table, or could not be afforded. */
export function slotsFor({ dataset, settings }: PipelineContext): Record<StepLetter, Slot> {
  const { I, E, N, D, F, R } = RANGES[settings.ranges].steps;
  const { numbers, indicators, blankNumbers, blankCategories } = shapeOf(dataset);
  const rows = dataset.labelled.length;
  const imputers = narrowed(I, (name, value, place) => {
    if (name === "fillsCategories") return blankCategories || place === 0;
    return (blankNumbers || place === 0) && (value !== "iterative" || numbers <= MOST_ITERATIVE_COLUMNS);
  });
  const encoders = rows * indicators > MOST_INDICATOR_CELLS ? RANGES.wide.steps.E : E;
  const samplers = R.map((grid) => (grid.seed ? { ...grid, seed: [settings.seed >>> 0] } : grid));
  return {
    I: blankNumbers || blankCategories ? imputers : forced(I),
    E: indicators > 0 ? encoders : forced(encoders),
    N: [NONE, ...N],
    D: [NONE, ...D],
    F: [NONE, ...narrowed(F, (name, size) => name === "operator" || Number(size) <= numbers + indicators)],
    R: [NONE, ...narrowed(samplers, (_, value) => value !== "condensed" || rows <= MOST_CONDENSED_ROWS)],
  };
}

/** Where a prototype lacks I or E, they are forced. The model keeps the settings that it was given. */
export function prototypeSpace(
  slots: Record<StepLetter, Slot>,
  prototype: string,
  { modelOptions }: PipelineSettings,
): PipelineSpace {
  const intake = (["I", "E"] as const).map((step) =>
    prototype.includes(step) ? slots[step] : forced(slots[step]),
  );
  const later = [...prototype.replace(/[IE]/g, "")].map((step) => slots[step as StepLetter]);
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
        operations: operations as Operation[],
        modelOptions,
      };
    },
  };
}

/** A setting that the user moved from its default is held there. */
export function tunedSettings({ ranges, model, modelOptions }: PipelineSettings): Grid {
  const free = Object.entries(RANGES[ranges].models[model] ?? {}).filter(
    ([name]) => modelOptions[name] === learners[model].parameters[name].default,
  );
  return Object.fromEntries(free);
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
