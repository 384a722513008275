import { type Command, Option } from "commander";
import { csvParseRows } from "d3-dsv";
import type * as z from "zod";
import { InputError, quote } from "../shared/core/errors.ts";
import type { ParameterValue, ParameterValues } from "../shared/core/parameters.ts";
import { parsePlainNumber } from "../shared/formats/numbers.ts";
import { flagOf } from "../shared/options/validation.ts";

/** Text that is no number stays text, so that the schema's message can show it. */
export function toNumber(text: string): number | string {
  const number = parsePlainNumber(text);
  return Number.isNaN(number) ? text : number;
}

function toValue(text: string): ParameterValue {
  return /^(true|false)$/i.test(text) ? /^t/i.test(text) : toNumber(text);
}

function addItems(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...csvParseRows(text).flat()];
}

function addSettings(text: string, earlier: ParameterValues = {}): ParameterValues {
  const settings = addItems(text).map((item) => {
    const [, name, value] = /^\s*([^=]+?)\s*=\s*['"]?(.*?)['"]?\s*$/.exec(item) ?? [];
    if (!name) throw new InputError(`Write a setting as NAME=VALUE, not ${quote(item)}.`);
    return [name, toValue(value)];
  });
  return { ...earlier, ...Object.fromEntries(settings) };
}

function toOption(name: string, field: z.ZodType): Option | undefined {
  if (field.type === "optional") return toOption(name, (field as z.ZodOptional).unwrap() as z.ZodType);
  const option = (placeholder: string): Option =>
    new Option(`${flagOf(name)} ${placeholder}`, field.description);
  if (!field.description) return undefined;
  switch (field.type) {
    case "boolean":
      return new Option(flagOf(name), field.description);
    case "number":
      return option("<n>").argParser(toNumber);
    case "union":
      return option("<value>").argParser(toNumber);
    case "array":
      return option("<a,b>").argParser(addItems);
    case "record":
      return option("<name=value,…>").argParser(addSettings);
    default:
      return option(/^target$|Column$/.test(name) ? "<column>" : "<text>").argParser((text) =>
        text === "\\t" ? "\t" : text,
      );
  }
}

/** A flag for each described option of a schema. The schema itself checks their values. */
export function addFlags(command: Command, schema: z.ZodObject): Command {
  for (const [name, field] of Object.entries(schema.shape)) {
    const option = toOption(name, field);
    if (option) command.addOption(option);
  }
  return command;
}
