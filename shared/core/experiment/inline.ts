import type { Settings } from "../settings.ts";
import type { Conclusion, Method, MethodContext, Outcome, Unit } from "./method.ts";

function finish(unit: Unit): Outcome {
  if ("compute" in unit) return unit.compute();
  const search = unit.open({});
  while (!search.done) search.advance(unit.evaluate({ genomes: search.pending, sample: search.sample }));
  return search.outcome;
}

/** Runs a whole method in one go, as the verdict does for its baselines. */
export function runInline<Options extends Settings, Answer>(
  method: Method<Options, Answer>,
  context: MethodContext<Options>,
): Conclusion<Answer> {
  const procedure = method.start(context);
  const outcomes: Outcome[][] = [];
  for (const [stage, { units }] of method.stages(context.settings).entries()) {
    outcomes.push(
      Array.from({ length: units }, (_, index) => finish(procedure.unit(stage, index, outcomes))),
    );
  }
  return procedure.conclude(outcomes);
}
