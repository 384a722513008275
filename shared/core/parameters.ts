export type ParameterValue = number | string | boolean;

/** One setting of an optimizer or a learner. The job layer checks users' values against it. */
export interface Parameter<Value extends ParameterValue = ParameterValue> {
  help: string;
  default: Value;
  min?: number;
  max?: number;
  integer?: boolean;
  choices?: readonly Value[];
  /** Other names that a user may give it by. */
  aliases?: readonly string[];
}

export type ParameterValues = Record<string, ParameterValue>;

export type Parameters<Values = ParameterValues> = {
  [Name in keyof Values]: Parameter<Values[Name] & ParameterValue>;
};

export function defaultsOf<Values>(parameters: Parameters<Values>): Values {
  const entries = Object.entries<Parameter>(parameters).map(([name, { default: value }]) => [name, value]);
  return Object.fromEntries(entries);
}
