import { InputError, unknownName } from "../errors.ts";
import { answerInPlace } from "../methods/in-place.ts";
import type { Method, MethodContext } from "../methods/method.ts";
import type { Settings } from "../settings.ts";
import type { Policy } from "./policy.ts";
import type { PolicyScheme } from "./search.ts";
import { applyPolicy } from "./search.ts";

export function rowByRow(): InputError {
  return new InputError(
    "The paper's method picks single rows, which no rule can repeat. Train on the job's data file instead.",
  );
}

/** What a stored sampling or weighting gives on other rows: its policy, or its method if that needs no search. */
export function answerAgain<Options extends Settings, Answer>(
  { method, policy }: { method: string; policy?: Policy },
  context: MethodContext<Options>,
  {
    scheme,
    methods,
  }: { scheme: PolicyScheme<Options, Answer>; methods: Record<string, Method<Options, Answer>> },
): Answer {
  if (method === "policy")
    return policy ? applyPolicy(scheme, context, policy) : scheme.unchanged(context.dataset);
  if (method === "paper") throw rowByRow();
  if (!Object.hasOwn(methods, method)) throw unknownName("method", method, Object.keys(methods));
  return answerInPlace(methods[method], context);
}
