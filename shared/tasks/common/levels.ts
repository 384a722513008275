import { isCode, parsePlainNumber } from "../../formats/numbers.ts";

/** A cell as the reader names its level. Among codes, "2.0" is "2". */
export function levelOf(cell: string, known: Set<string | null>): string | null {
  const text = cell.trim().normalize();
  if (known.has(text) || isCode(text)) return text;
  const value = parsePlainNumber(text);
  return Number.isNaN(value) ? text || null : String(value);
}
