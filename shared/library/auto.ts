import { pickOptions } from "../options/schemas.ts";
import type { StepOptions } from "../tasks/registry.ts";
import { stepSchemaOf } from "../tasks/registry.ts";
import type { Cells, Data } from "./frame.ts";
import { frameOf } from "./frame.ts";
import { Predictor } from "./predictor.ts";
import type { ChainOptions } from "./search.ts";
import { chainSchema, checkOptions, searchFrame } from "./search.ts";

export type AutoOptions = ChainOptions & Pick<StepOptions<"auto">, "effort" | "maxColumns" | "keep">;

/** Finds the steps and the model that help, and then predicts. */
export class EvoAuto extends Predictor {
  readonly options: AutoOptions;

  constructor(options: AutoOptions = {}) {
    super();
    this.options = checkOptions(stepSchemaOf("auto").extend(chainSchema.shape), options);
  }

  async fit(data: Data, targets: Cells): Promise<this> {
    const step = { ...pickOptions(stepSchemaOf("auto"), this.options), task: "auto" };
    this.keep(await searchFrame(frameOf(data), targets, [step], this.options), targets);
    return this;
  }
}
