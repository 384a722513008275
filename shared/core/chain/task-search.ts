import type { Predictions } from "../learners/learner.ts";
import type { Conclusion, Method, MethodContext, Outcome } from "../methods/method.ts";
import type { Settings } from "../settings.ts";
import type { Dataset } from "../table/dataset.ts";
import type { NewRows } from "../table/held-out.ts";

/** A task's answer, with the table and the settings that it was found under. */
export interface Finding<Options extends Settings = Settings, Answer = unknown>
  extends MethodContext<Options>,
    Conclusion<Answer> {
  outcomes: Outcome[][];
}

export interface Task<Options extends Settings = Settings, Answer = unknown> {
  methods: Record<string, Method<Options, Answer>>;
  /** Trains on the dataset's rows as the answer says, and predicts new ones. Classes come with probabilities. */
  predict(finding: MethodContext<Options> & { answer: Answer }, rows: NewRows): Predictions;
  /** What the next task of a chain sees. A task without it must come last. */
  narrow?(finding: Finding<Options, Answer>): Dataset;
}
