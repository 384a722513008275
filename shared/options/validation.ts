import * as z from "zod";
import { InputError, quote, unknownName } from "../core/errors.ts";
import { defaultsOf, type Parameter, type Parameters, type ParameterValues } from "../core/parameters.ts";

export const texts = z.array(z.string(), "must be a list of texts");
export const dollars = z.number("must be dollars, above 0").positive("must be dollars, above 0");
export const parameterValues = z.record(
  z.string(),
  z.union([z.number(), z.string(), z.boolean()]),
  "must map names to values",
);

export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

function rangeText(kind: string, min: number | undefined, max: number | undefined): string {
  if (min === undefined) return `must be a ${kind}`;
  return `must be a ${kind} ${max === undefined ? `of at least ${min}` : `from ${min} to ${max}`}`;
}

export function wholeNumber(min: number, max: number): z.ZodInt {
  const rule = rangeText("whole number", min, max);
  return z.int(rule).min(min, rule).max(max, rule);
}

/** The name of an entry in `registry`. `otherNames` has some entries' synonyms, separated by spaces. */
export function oneOf(
  kind: string,
  registry: object,
  help: string,
  otherNames: Record<string, string> = {},
): z.ZodString {
  const nameFor = (typed: string): string => {
    const plain = typed.toLowerCase().replace(/[_ ]/g, "-");
    const isMeant = (name: string): boolean =>
      name === plain || Boolean(otherNames[name]?.split(" ").includes(plain));
    return Object.hasOwn(registry, typed) ? typed : (Object.keys(registry).find(isMeant) ?? typed);
  };
  return z
    .string(`must name the ${kind}`)
    .overwrite(nameFor)
    .superRefine((name) => {
      if (!Object.hasOwn(registry, name)) throw unknownName(kind, name, Object.keys(registry));
    })
    .describe([help, Object.keys(registry).join(", ")].filter(Boolean).join(": "));
}

function shown(value: unknown): string {
  if (value?.constructor === Object) return quote(JSON.stringify(value));
  return typeof value === "object" || typeof value === "string" ? quote(String(value)) : String(value);
}

/** Checks values against a schema, and words the first fault for a person. */
export function parseOptions<Schema extends z.ZodObject>(
  schema: Schema,
  values: unknown,
  naming: { kind: string; label(name: string): string } = { kind: "option", label: flagOf },
): z.infer<Schema> {
  const { data, error } = schema.safeParse(values, { reportInput: true });
  if (!error) return data;
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  if (issue.code === "unrecognized_keys")
    throw unknownName(naming.kind, issue.keys[0], Object.keys(schema.shape));
  if (issue.path.length === 0)
    throw new InputError(`The ${naming.kind}s must be an object of names and values.`);
  const given = issue.input === undefined ? "" : `, not ${shown(issue.input)}`;
  throw new InputError(`${naming.label(String(issue.path[0]))} ${issue.message}${given}.`);
}

function schemaOf({ default: fallback, choices, integer, min, max }: Parameter): z.ZodType {
  if (choices) return z.literal(choices, `must be one of ${choices.join(", ")}`);
  if (typeof fallback === "boolean") return z.boolean("must be true or false");
  const rule = rangeText(integer ? "whole number" : "number", min, max);
  return (integer ? z.int(rule) : z.number(rule)).min(min ?? -Infinity, rule).max(max ?? Infinity, rule);
}

/** The given settings, with each alias replaced by its parameter's own name. */
export function withoutAliases(
  owner: string,
  parameters: Parameters,
  given: ParameterValues,
): ParameterValues {
  const values: ParameterValues = {};
  for (const [typed, value] of Object.entries(given)) {
    const name = Object.keys(parameters).find((each) => parameters[each].aliases?.includes(typed)) ?? typed;
    if (Object.hasOwn(values, name) && values[name] !== value)
      throw new InputError(`The ${owner} setting ${name} is given twice, under two of its names. Give one.`);
    values[name] = value;
  }
  return values;
}

/** A learner's or an optimizer's settings, with defaults for those not given. */
export function resolveParameters(
  owner: string,
  parameters: Parameters,
  given: ParameterValues = {},
  usual: Partial<ParameterValues> = {},
): ParameterValues {
  const shape = Object.entries(parameters).map(([name, parameter]) => [name, schemaOf(parameter)]);
  const naming = {
    kind: `${owner} setting`,
    label: (name: string): string => `The ${owner} setting ${name}`,
  };
  const values = { ...defaultsOf(parameters), ...usual, ...withoutAliases(owner, parameters, given) };
  return parseOptions(z.strictObject(Object.fromEntries(shape)), values, naming) as ParameterValues;
}
