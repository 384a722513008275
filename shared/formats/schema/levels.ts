// Finds the level that a cell means, however it is spelt.

import { lazily } from "../../core/lazily.ts";
import type { ColumnSchema } from "../../core/table/schema.ts";
import type { DateOrder } from "../../core/table/table.ts";
import { detached } from "../grid.ts";
import { isSwappable, orderShown, readInstant } from "../instants.ts";
import { parsePlainNumber, plainSpelling } from "../numbers.ts";

const TRUTHS = new Map([
  ...["true", "t", "yes", "y", "1"].map((word) => [word, "true"] as const),
  ...["false", "f", "no", "n", "0"].map((word) => [word, "false"] as const),
]);
/** A float holds this many digits. Longer codes would merge as numbers. */
const MOST_DIGITS = 15;
const MOST_REMEMBERED = 10_000;
/** In place of a code, for a meaning that several levels have. */
const SHARED = -2;

/** Equal for spellings of one value: in another letter case, with leading zeros, or as another form of a date. */
function meaningOf(text: string, dateOrder: DateOrder | undefined): string {
  const number = plainSpelling(text, ".") ?? plainSpelling(text, ",");
  if (number && number.replace(/\D/g, "").length <= MOST_DIGITS) return String(Number(number) + 0);
  const readings = readInstant(text);
  const order = readings && (isSwappable(readings) ? dateOrder : (orderShown(readings) ?? "day-first"));
  return readings && order
    ? `@${readings[order]}`
    : text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
}

export class LevelFinder {
  /** The levels are numbers, among which "NA" or a dash is a blank. */
  readonly areCodes: boolean;
  readonly levels: string[];
  private readonly exact: Map<string, number>;
  private readonly areTruths: boolean;
  private readonly respelt = new Map<string, number>();
  private readonly dateOrder = lazily(() =>
    this.levels
      .map(readInstant)
      .map((readings) => readings && orderShown(readings))
      .find(Boolean),
  );
  private readonly byMeaning = lazily(() => {
    const codes = new Map<string, number>();
    for (const [code, level] of this.levels.entries()) {
      const key = this.keyOf(level);
      codes.set(key, codes.has(key) ? SHARED : code);
    }
    return codes;
  });

  constructor({ levels = [], type }: Pick<ColumnSchema, "levels" | "type">) {
    this.levels = levels;
    this.exact = new Map(levels.map((level, code) => [level, code]));
    this.areCodes = levels.length > 0 && levels.every((level) => !Number.isNaN(parsePlainNumber(level)));
    const truths = levels.length === 2 ? levels.map((level) => TRUTHS.get(level.toLowerCase())) : [];
    this.areTruths = type === "boolean" || (truths.includes("true") && truths.includes("false"));
  }

  /** The level's position, or -1. */
  findExactly(text: string): number {
    return this.exact.get(text) ?? -1;
  }

  /** Likewise for the one level that has the same meaning. Between two, such as "Male" and "male", it picks none. */
  findRespelt(text: string): number {
    let code = this.respelt.get(text);
    if (code === undefined) {
      code = Math.max(-1, this.byMeaning().get(this.keyOf(text)) ?? -1);
      if (this.respelt.size < MOST_REMEMBERED) this.respelt.set(detached(text), code);
    }
    return code;
  }

  private keyOf(text: string): string {
    const meaning = meaningOf(text, this.dateOrder());
    return (this.areTruths && TRUTHS.get(meaning)) || meaning;
  }
}
