// Parquet's and Excel's timestamps, to text and back with no digit lost. instants.ts reads dates as people write them.

const NANOSECONDS = 1_000_000_000n;
const TIMESTAMP = /^([-+]?\d{4,6}-\d\d-\d\d)(?: (\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?)?$/;

/** Nanoseconds since 1970, as "2024-01-31 09:30:00.25". */
export function timestampText(nanoseconds: bigint): string {
  const fraction = ((nanoseconds % NANOSECONDS) + NANOSECONDS) % NANOSECONDS;
  const whole = new Date(Number((nanoseconds - fraction) / 1_000_000n)).toISOString().slice(0, -5);
  const digits = `.${String(fraction).padStart(9, "0")}`.replace(/\.?0*$/, "");
  return whole.replace("T", " ") + digits;
}

export function dayText(nanoseconds: bigint): string {
  return timestampText(nanoseconds).split(" ")[0];
}

export function clockText(nanoseconds: bigint): string {
  return timestampText(nanoseconds).split(" ")[1];
}

/** Undoes `timestampText` and `dayText`. */
export function parseTimestamp(text: string): bigint | undefined {
  const [, day, time = "00:00:00", digits = ""] = TIMESTAMP.exec(text) ?? [];
  const milliseconds = day ? Date.parse(`${day}T${time}Z`) : Number.NaN;
  return Number.isNaN(milliseconds)
    ? undefined
    : BigInt(milliseconds) * 1_000_000n + BigInt(digits.padEnd(9, "0"));
}
