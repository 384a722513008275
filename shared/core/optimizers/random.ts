import { type Optimizer, samplePopulation } from "./optimizer.ts";

/** Independent draws: the baseline for every other optimizer. */
export const randomSearch: Optimizer<unknown, null> = {
  parameters: {},
  start: () => null,
  ask: (_state, context) => samplePopulation(context),
  tell: () => {},
};
