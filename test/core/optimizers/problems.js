import { range, sum } from "../../../shared/core/numeric/arrays.ts";
import { randomStream, shuffle } from "../../../shared/core/numeric/random.ts";
import { optimizers } from "../../../shared/core/optimizers/registry.ts";
import { unitCube } from "../../../shared/core/optimizers/unit-cube.ts";
import { defaultsOf } from "../../../shared/core/parameters.ts";
import { evaluateBatch } from "../../../shared/core/search/evaluation.ts";
import { Search } from "../../../shared/core/search/search.ts";

function total(values, term) {
  let result = 0;
  for (let index = 0; index < values.length; index++) result += term(values[index], index);
  return result;
}

/** A test function whose zero is moved to a random place in a cube of the usual `width`. */
const shifted = (width, lossAt) => (size, seed) => {
  const random = randomStream("optimum", seed);
  const optimum = Array.from({ length: size }, () => 0.1 + 0.8 * random());
  const objective = (genome) => lossAt(optimum.map((best, gene) => width * (genome[gene] - best)));
  return { space: unitCube(size), objective };
};

const squares = (point) => total(point, (x) => x * x);
const cosines = (point) => total(point, (x) => Math.cos(2 * Math.PI * x));

/** Each makes a space and an objective, whose least loss is 0, from a size and a seed. */
export const PROBLEMS = {
  sphere: shifted(10.24, squares),
  rosenbrock: shifted(4.096, (point) =>
    total(point.slice(1), (next, at) => 100 * (next + 1 - (point[at] + 1) ** 2) ** 2 + point[at] ** 2),
  ),
  rastrigin: shifted(10.24, (point) => 10 * point.length + squares(point) - 10 * cosines(point)),
  ackley: shifted(
    65.536,
    (point) =>
      20 +
      Math.E -
      20 * Math.exp(-0.2 * Math.sqrt(squares(point) / point.length)) -
      Math.exp(cosines(point) / point.length),
  ),
  /** Columns wrongly kept or dropped, when a random third of them matter. */
  subset(size, seed) {
    const planted = shuffle(range(size), randomStream("planted", seed)).map((place) => +(place < size / 3));
    return {
      space: unitCube(size),
      objective: (genome) => total(genome, (gene, column) => +(gene >= 0.5) ^ planted[column]),
      sizeOf: (genome) => sum(genome.map((gene) => +(gene >= 0.5))),
    };
  },
};

/** Every optimizer with its defaults, and the second form of the evolution strategy. */
export const CONTENDERS = {
  ...Object.fromEntries(Object.keys(optimizers).map((name) => [name, { name }])),
  "es, comma": { name: "es", settings: { selection: "comma" } },
};

export function planOf({ name, settings, ...plan }) {
  const optimizer = optimizers[name];
  const parameters = { ...defaultsOf(optimizer.parameters), ...settings };
  return { optimizer, parameters, space: unitCube(20), population: 10, evaluations: 1000, ...plan };
}

export function runSearch({ objective, seed = 0, ...plan }) {
  const search = new Search(planOf(plan), randomStream(seed));
  while (!search.done) search.advance(evaluateBatch(objective, search.pending));
  return search;
}

/** The least loss that a search finds, for each seed. */
export function lossesBySeed({ problem, size, seeds, ...plan }) {
  return Array.from(
    { length: seeds },
    (_, seed) => runSearch({ ...PROBLEMS[problem](size, seed), ...plan, seed }).outcome.best.loss,
  );
}
