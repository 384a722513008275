import { CONFIDENCE, type Estimate } from "../core/verdict/intervals.ts";
import { figure } from "../core/wording.ts";

/** Past this, an exponent is easier to read. */
const MOST_DECIMALS = 6;

/** A gain is shown to the decimal place of the score that it changes, or to its own first digit if that is later. */
export function signed(gain: number, score: number): string {
  const size = Math.abs(gain);
  const placesFor = (value: number, digits: number): number => digits - Math.ceil(Math.log10(value || 1));
  const decimals = Math.max(
    0,
    placesFor(Math.max(Math.abs(score), size), 3),
    size > 0 ? placesFor(size, 1) : 0,
  );
  return `${gain < 0 ? "−" : "+"}${decimals > MOST_DECIMALS ? figure(size) : size.toFixed(decimals)}`;
}

export const intervalText = ({ low, high, score }: { low: number; high: number; score: number }): string =>
  `${signed(low, score)} to ${signed(high, score)}`;

/** The heading above a column of `gainText`. */
export const GAIN_HEADING = `gain (${100 * CONFIDENCE}% interval)`;

/** A result's gain over the untouched model, with its interval. */
export function gainText({
  untouched,
  gain = 0,
  low = 0,
  high = 0,
}: Partial<Estimate> & { untouched?: number }): string {
  return untouched === undefined
    ? ""
    : `${signed(gain, untouched)} (${intervalText({ low, high, score: untouched })})`;
}
