import { isUtf8 } from "node:buffer";
import type { ConvertedType, SchemaElement } from "hyparquet";
import { booleanText, type Cell, EMPTY_TEXT } from "../grid.ts";
import { isCode, parsePlainNumber } from "../numbers.ts";
import { clockText, dayText, parseTimestamp, timestampText } from "../timestamps.ts";

/** Carries one Parquet type's stored values to cells and back, losing nothing. */
export interface Codec {
  kind: "number" | "category";
  /** The type to write. */
  element: Omit<SchemaElement, "name">;
  /** Set where the library's own conversion would round, so that it must hand over the stored value. */
  raw?: boolean;
  toCell(value: never): Cell;
  /** `undefined` when the type cannot hold the text. */
  fromText(text: string): unknown;
}

const NANOSECONDS_IN = { MILLIS: 1_000_000n, MICROS: 1000n, NANOS: 1n };
const DAY = 86_400_000_000_000n;
const UTC = "+00:00";
const WHOLE = /^[-+]?(0|[1-9]\d*)$/;
const NOT_FINITE = /^(NaN|-?Infinity)$/;
const HEX = /^\\x([0-9a-f]{2})+$/;

function fits(value: bigint, bits: number, signed = true): boolean {
  return (signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value)) === value;
}

function integers(element: Codec["element"]): Codec {
  const { type, logical_type: logical, converted_type: converted = "" } = element;
  const declared = logical?.type === "INTEGER" ? logical : undefined;
  const bits = declared?.bitWidth ?? Number(/INT_(\d+)/.exec(converted)?.[1] ?? (type === "INT32" ? 32 : 64));
  const signed = declared?.isSigned ?? !converted.startsWith("U");
  return {
    kind: "number",
    // The writer garbles the newer annotation for integers, so the older one says the same.
    element: {
      type,
      converted_type:
        declared || converted ? (`${signed ? "" : "U"}INT_${bits}` as ConvertedType) : undefined,
    },
    toCell: (value: number | bigint) => (Number.isSafeInteger(Number(value)) ? Number(value) : String(value)),
    fromText(text) {
      if (!WHOLE.test(text) || !fits(BigInt(text), bits, signed)) return undefined;
      return type === "INT32" ? Number(text) : BigInt(text);
    },
  };
}

function floats(type: "FLOAT" | "DOUBLE"): Codec {
  return {
    kind: "number",
    element: { type },
    toCell: (value: number) => value,
    fromText(text) {
      if (NOT_FINITE.test(text)) return Number(text);
      const value = parsePlainNumber(text);
      if (Number.isNaN(value) || (isCode(text) && String(value) !== text)) return undefined;
      if (value === 0) return Number(text);
      return type === "DOUBLE" || Math.fround(value) === value ? value : undefined;
    },
  };
}

function unscaled(value: number | bigint | Uint8Array): bigint {
  if (!(value instanceof Uint8Array)) return BigInt(value);
  return BigInt.asIntN(8 * value.length, BigInt(`0x0${Buffer.from(value).toString("hex")}`));
}

function decimals(element: SchemaElement): Codec {
  const { scale = 0, precision = 0 } =
    element.logical_type?.type === "DECIMAL" ? element.logical_type : element;
  return {
    kind: "number",
    element: { ...element, converted_type: "DECIMAL", scale, precision },
    raw: true,
    toCell(stored: number | bigint | Uint8Array) {
      const value = unscaled(stored);
      const digits = String(value < 0n ? -value : value).padStart(scale + 1, "0");
      return `${value < 0n ? "-" : ""}${scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}`;
    },
    fromText(text) {
      const [, whole, fraction = ""] = /^(-?\d+)(?:\.(\d+))?$/.exec(text) ?? [];
      if (!whole || fraction.length > scale) return undefined;
      const value = BigInt(whole + fraction.padEnd(scale, "0"));
      return String(value).replace("-", "").length <= precision ? value : undefined;
    },
  };
}

/** Counts of `unit` nanoseconds, which `show` spells and `toTimestamp` completes for `parseTimestamp`. */
function temporal(
  element: Codec["element"],
  unit: bigint,
  show: (nanoseconds: bigint) => string,
  toTimestamp = (text: string): string => text,
): Codec {
  return {
    kind: "category",
    element,
    raw: true,
    toCell: (value: number | bigint) => show(BigInt(value) * unit),
    fromText(text) {
      const nanoseconds = parseTimestamp(toTimestamp(text));
      if (nanoseconds === undefined || nanoseconds % unit !== 0n || !fits(nanoseconds / unit, 64))
        return undefined;
      return element.type === "INT32" ? Number(nanoseconds / unit) : nanoseconds / unit;
    },
  };
}

function times(element: Codec["element"]): Codec {
  const { logical_type: logical, converted_type: converted = "" } = element;
  const declared = logical && "unit" in logical ? logical : undefined;
  const unit = NANOSECONDS_IN[declared?.unit ?? (converted.endsWith("MILLIS") ? "MILLIS" : "MICROS")];
  if (!(declared?.type ?? converted).startsWith("TIMESTAMP")) {
    return temporal(element, unit, clockText, (text) => `1970-01-01 ${text}`);
  }
  const zone = (declared?.isAdjustedToUTC ?? true) ? UTC : "";
  return temporal(
    element,
    unit,
    (time) => timestampText(time) + zone,
    (text) => text.replace(UTC, ""),
  );
}

/** Older writers store text as bare bytes. Bytes that are no text are spelt in hexadecimal. */
function bytes(element: SchemaElement): Codec {
  return {
    kind: "category",
    element,
    raw: true,
    toCell(value: Uint8Array) {
      const text = isUtf8(value) ? Buffer.from(value).toString() : undefined;
      return text === undefined || HEX.test(text)
        ? `\\x${Buffer.from(value).toString("hex")}`
        : text || EMPTY_TEXT;
    },
    fromText(text) {
      const value = HEX.test(text)
        ? Buffer.from(text.slice(2), "hex")
        : Buffer.from(TEXTS.fromText(text) as string);
      return element.type === "BYTE_ARRAY" || value.length === element.type_length ? value : undefined;
    },
  };
}

export const TEXTS: Codec = {
  kind: "category",
  element: { type: "BYTE_ARRAY", converted_type: "UTF8" },
  toCell: (value: string) => value || EMPTY_TEXT,
  fromText: (text) => (text === EMPTY_TEXT ? "" : text),
};

const BOOLEANS: Codec = {
  kind: "category",
  element: { type: "BOOLEAN" },
  toCell: booleanText,
  fromText: (text) => [true, false].find((value) => String(value) === text.toLowerCase()),
};

/** For a column with no type, or one that has outgrown it: the first of these that holds all its cells. */
export const GENERAL_CODECS = [integers({ type: "INT64" }), floats("DOUBLE"), BOOLEANS, TEXTS];

export function codecFor(element: SchemaElement): Codec {
  const { type, logical_type: logical, converted_type: converted } = element;
  const meaning = logical?.type ?? converted ?? "";
  if (meaning === "DECIMAL") return decimals(element);
  if (meaning === "DATE") return temporal(element, DAY, dayText);
  if (meaning.startsWith("TIME")) return times(element);
  if (meaning === "STRING" || meaning === "UTF8" || meaning === "UUID") return TEXTS;
  if (meaning === "JSON" || meaning === "ENUM")
    return { ...bytes(element), element: TEXTS.element, fromText: TEXTS.fromText };
  if (meaning === "FLOAT16") return floats("FLOAT");
  switch (type) {
    case "BOOLEAN":
      return BOOLEANS;
    case "INT32":
    case "INT64":
      return integers(element);
    case "INT96":
      return times({
        type: "INT64",
        logical_type: { type: "TIMESTAMP", unit: "NANOS", isAdjustedToUTC: false },
      });
    case "FLOAT":
    case "DOUBLE":
      return floats(type);
    default:
      return bytes(element);
  }
}

/** The cells in each row group that is written. The reader needs it too, to estimate a job's memory. */
export const GROUP_CELLS = 2_000_000;
