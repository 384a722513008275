const NANOSECONDS = 1_000_000_000n;
const MOMENT = /^([-+]?\d{4,6}-\d\d-\d\d)(?: (\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?)?$/;

/** Nanoseconds since 1970, as "2024-01-31 09:30:00.25". */
export function momentText(nanoseconds: bigint): string {
  const fraction = ((nanoseconds % NANOSECONDS) + NANOSECONDS) % NANOSECONDS;
  const whole = new Date(Number((nanoseconds - fraction) / 1_000_000n)).toISOString().slice(0, -5);
  const digits = `.${String(fraction).padStart(9, "0")}`.replace(/\.?0*$/, "");
  return whole.replace("T", " ") + digits;
}

export function dayText(nanoseconds: bigint): string {
  return momentText(nanoseconds).split(" ")[0];
}

export function clockText(nanoseconds: bigint): string {
  return momentText(nanoseconds).split(" ")[1];
}

/** Undoes `momentText` and `dayText`. */
export function parseMoment(text: string): bigint | undefined {
  const [, day, time = "00:00:00", digits = ""] = MOMENT.exec(text) ?? [];
  const milliseconds = day ? Date.parse(`${day}T${time}Z`) : Number.NaN;
  return Number.isNaN(milliseconds)
    ? undefined
    : BigInt(milliseconds) * 1_000_000n + BigInt(digits.padEnd(9, "0"));
}
