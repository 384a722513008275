import { randomStream } from "../../shared/core/numeric/random.ts";
import { formatCsv } from "../../shared/formats/csv-writing.ts";
import { readTable } from "../../shared/formats/read-table.ts";

/** Records whose target depends on `signal1`, `signal2` and `colour` alone. `classes: 0` is regression. */
export function plantedRecords({ rows = 120, noise = 4, classes = 2, seed = 0 } = {}) {
  const random = randomStream("planted", seed);
  const number = () => Math.round(1000 * random()) / 1000;
  return Array.from({ length: rows }, () => {
    const colour = ["red", "green", "blue"][Math.floor(3 * random())];
    const record = { signal1: number(), signal2: number(), colour };
    for (let column = 1; column <= noise; column++)
      record[`noise${column}`] = random() < 0.05 ? null : number();
    const level = (record.signal1 + record.signal2 + (colour === "red" ? 0.8 : 0)) / 2.8;
    const label = `class${Math.max(0, Math.min(classes - 1, Math.floor((2 * level - 0.45) * classes)))}`;
    return { ...record, outcome: classes ? label : Math.round(1e4 * level) / 100 };
  });
}

export function toCsv(records) {
  return formatCsv([
    Object.keys(records[0]),
    ...records.map((record) => Object.values(record).map((cell) => String(cell ?? ""))),
  ]);
}

/** `content` arrives `chunkSize` bytes at a time. */
export function sourceOf(content, { name = "table.csv", chunkSize = 65536 } = {}) {
  const bytes = Buffer.from(content);
  return {
    name,
    async *open() {
      for (let start = 0; start < bytes.length; start += chunkSize)
        yield bytes.subarray(start, start + chunkSize);
    },
  };
}

export async function tableOf(text, options) {
  const { rows, columns } = (await readTable(sourceOf(text), options)).table;
  return { rows, columns };
}

export function matrixOf(rows) {
  const columns = rows[0].length;
  const values = new Float64Array(rows.length * columns).map(
    (_, at) => rows[at % rows.length][Math.floor(at / rows.length)],
  );
  return { rows: rows.length, columns, values };
}

/** Records whose target, "rare" in one row of every `oneIn`, has nothing to do with the columns. */
export function noiseRecords({ rows = 200, columns = 5, oneIn = 10, seed = 0 } = {}) {
  const random = randomStream("noise", seed);
  return Array.from({ length: rows }, (_, row) => ({
    ...Object.fromEntries(Array.from({ length: columns }, (_, column) => [`x${column}`, random()])),
    outcome: row % oneIn === 0 ? "rare" : "common",
  }));
}
