import { randomIndex, randomNormal, randomStream } from "../../shared/core/numeric/random.ts";

const DAY = 86_400_000;
export const dayText = (days) => new Date(Date.UTC(2021, 0, 1) + days * DAY).toISOString().slice(0, 10);

/** Generated sales whose `outcome` rests on a ratio, a weekday, a wait, a crowded category, a place and a word. */
export function houseRecords({ rows = 1200, classes = 0, seed = 0 } = {}) {
  const random = randomStream("houses", seed);
  const between = (least, most) => Number((least + (most - least) * random()).toFixed(3));
  return Array.from({ length: rows }, (_, row) => {
    const [listed, wait, agent] = [700, 60, 60].map((count) => randomIndex(random, count));
    const [households, crowding, east, north] = [
      between(5, 500),
      between(1, 5),
      between(0, 9),
      between(0, 9),
    ];
    const isDamp = random() < 0.3;
    const level =
      crowding +
      2 * +(listed % 7 < 2) +
      wait / 20 +
      ((agent * 37) % 60) / 20 +
      1.5 * Math.sin(east + north) * Math.cos(east - north) -
      2 * isDamp +
      0.3 * randomNormal(random);
    return {
      people: Math.round(households * crowding),
      households: row % 40 ? households : null,
      listed: dayText(listed),
      sold: dayText(listed + wait),
      agent: row % 50 ? `a${agent}` : null,
      east,
      north,
      note: `plot p${seed}x${row} has a ${isDamp ? "damp" : "dry"} cellar`,
      outcome: classes
        ? `class${Math.max(0, Math.min(classes - 1, Math.floor((level - 6) / 2 + classes / 2)))}`
        : Number((10 + level).toFixed(3)),
    };
  });
}
