import * as z from "zod";
import { texts, wholeNumber } from "./validation.ts";

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

/** How a file is read. */
export const readSchema = z
  .strictObject({
    categorical: texts.describe("Columns whose numbers are codes"),
    missing: texts.describe("More cells to read as blank, in any column"),
    separator: z
      .string()
      .regex(/^[^"\r\n]$/, "must be one character, and no quote or line ending")
      .describe("The character between cells (default: detected)"),
    decimal: z.enum([".", ","], 'must be "." or ","').describe("The decimal mark (default: detected)"),
    dateOrder: z
      .enum(["day-first", "month-first"], "must be day-first or month-first")
      .describe("For dates like 01/02/2024: day-first or month-first (default: detected)"),
    encoding: z
      .string()
      .refine(isEncoding, "must name a text encoding")
      .describe("The text's encoding (default: that of its byte-order mark, or utf-8)"),
    header: wholeNumber(0, 1000).describe("The header's line, or 0 for none (default: detected)"),
    sheet: z.string().describe("The worksheet of an xlsx file (default: the fullest that is not hidden)"),
  })
  .partial();
