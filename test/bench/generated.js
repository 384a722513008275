// Tables whose truth is known, for the benchmarks of the verdict.
import { randomNormal, randomStream } from "../../shared/core/numeric/random.ts";

/**
 * Rows of normal columns. The target is `signal` of them plus noise; with `share`, it is "yes" in about that share
 * of the rows. Rows of one `unit` share an offset in every column and in the target. Under `drift` the offsets
 * wander from each unit to the next, as in time. A share of `copies` of the rows repeat an earlier one.
 */
export function generate(name, { rows, columns = 8, signal = () => 0, share, unit, drift = 0, copies = 0 }) {
  const random = randomStream(name);
  const draw = () => Array.from({ length: columns + 1 }, () => randomNormal(random));
  const records = [];
  let offsets = draw();
  for (let row = 0; row < rows; row++) {
    if (unit && row % unit === 0)
      offsets = draw().map((step, at) => drift * offsets[at] + Math.sqrt(1 - drift ** 2) * step);
    const [noise, ...x] = draw().map((own, at) => (unit ? 0.5 * own + 0.866 * offsets[at] : own));
    const record = Object.fromEntries(x.map((value, at) => [`x${at}`, Number(value.toFixed(3))]));
    const copied = row > 0 && random() < copies ? records[Math.floor(random() * row)] : undefined;
    records.push(
      copied ?? { ...record, ...(unit && { unit: Math.floor(row / unit) }), outcome: signal(x) + noise },
    );
  }
  if (!share) return records;
  const cut = records.map(({ outcome }) => outcome).sort((a, b) => b - a)[Math.floor(share * rows)];
  return records.map((record) => ({ ...record, outcome: record.outcome > cut ? "yes" : "no" }));
}
