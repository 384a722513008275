import { range } from "../numeric/arrays.ts";
import type { Settings } from "../settings.ts";
import type { Method, MethodContext, Outcome, Unit } from "./method.ts";

function outcomeOf(unit: Unit): Outcome {
  if ("compute" in unit) return unit.compute();
  const search = unit.open({});
  while (!search.done) search.advance(unit.evaluate({ genomes: search.pending, sample: search.sample }));
  return search.outcome;
}

/** Runs a whole method here and now, with no checkpoints. */
export function answerInPlace<Options extends Settings, Answer>(
  method: Method<Options, Answer>,
  context: MethodContext<Options>,
): Answer {
  const procedure = method.start(context);
  const outcomes: Outcome[][] = [];
  for (const [stage, { units }] of method.stages(context.settings).entries())
    outcomes.push(Array.from(range(units), (index) => outcomeOf(procedure.unit(stage, index, outcomes))));
  return procedure.conclude(outcomes).answer;
}
