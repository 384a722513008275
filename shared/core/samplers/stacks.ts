import { InputError, quote } from "../errors.ts";
import { type SamplerName, samplers } from "./samplers.ts";

/** Draws `size` rows from the level above, every `period` generations and whenever that level is renewed. */
export interface Level {
  sampler: SamplerName;
  size: number;
  period: number;
}

/** The paper's schemes, from its table 3. */
export const NAMED_STACKS: Record<string, string> = {
  "2l-rss": "sbs:2000:30,rss:200:1",
  "2l-dss": "sbs:2000:30,dss:200:1",
  "3l-rss-rss": "sbs:2000:30,rss:1000:5,rss:200:2",
  "3l-rss-dss": "sbs:2000:30,rss:1000:5,dss:200:2",
};

export const NO_SAMPLING = "none";

const LEVEL = new RegExp(`^(${Object.keys(samplers).join("|")}):([1-9]\\d{0,8}):([1-9]\\d{0,8})$`);

function parseLevel(text: string): Level {
  const [, sampler, size, period] = LEVEL.exec(text.trim()) ?? [];
  if (sampler) return { sampler: sampler as SamplerName, size: Number(size), period: Number(period) };
  throw new InputError(
    `--sampling cannot use ${quote(text)}. Choose one of ${[NO_SAMPLING, ...Object.keys(NAMED_STACKS)].join(", ")}, ` +
      `or list levels as SAMPLER:SIZE:PERIOD, such as ${NAMED_STACKS["2l-dss"]}.`,
  );
}

/** The levels of a named or written-out stack, from the top down. `blockPeriod` replaces the top one's period. */
export function parseStack(sampling: string, blockPeriod?: number): Level[] {
  if (sampling === NO_SAMPLING) return [];
  const levels = (Object.hasOwn(NAMED_STACKS, sampling) ? NAMED_STACKS[sampling] : sampling)
    .split(",")
    .map(parseLevel);
  const swollen = levels.findIndex(({ size }, at) => at > 0 && size > levels[at - 1].size);
  if (swollen > 0) {
    throw new InputError(
      `--sampling cannot draw ${levels[swollen].size} rows from a level of ${levels[swollen - 1].size}. ` +
        "List the levels from the largest down.",
    );
  }
  levels[0].period = blockPeriod ?? levels[0].period;
  return levels;
}

/** One sentence for a result, on the rows that candidates were scored on. */
export function describeStack(levels: Level[], finalistRows = "all rows"): string {
  if (levels.length === 0) return "Every candidate was scored on all rows.";
  const draws = levels.map(
    ({ sampler, size, period }) =>
      `${size} rows by ${sampler.toUpperCase()} every ${period > 1 ? `${period} generations` : "generation"}`,
  );
  return `Candidates were scored on a changing sample: ${draws.join(", and from them ")}. Finalists were scored on ${finalistRows}.`;
}
