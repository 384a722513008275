// NSGA-II: Deb, Pratap, Agarwal and Meyarivan, IEEE Transactions on Evolutionary Computation 6 (2002).
import { argsortDown } from "../numeric/arrays.ts";
import { type Breeding, breed, breedingParameters, checkCrossover } from "./breeding.ts";
import { type Optimizer, samplePopulation } from "./optimizer.ts";
import { crowdingDistances, sortIntoFronts, type Tradeoff } from "./pareto.ts";
import { winTournament } from "./population.ts";

type Member = Tradeoff & { genome: unknown };

function leastCrowdedFirst(front: Member[]): Member[] {
  if (front.length <= 2) return front;
  return argsortDown(crowdingDistances(front)).map((position) => front[position]);
}

/** The members are in the paper's crowded-comparison order: by front, then by crowding distance. */
export const nsga2: Optimizer<unknown, { ranked: Member[] }, Breeding> = {
  minimisesSize: true,
  parameters: {
    ...breedingParameters,
    crossoverRate: { ...breedingParameters.crossoverRate, default: 0.9 },
  },

  start(context) {
    checkCrossover(context);
    return { ranked: [] };
  },

  ask({ ranked }, context) {
    if (ranked.length === 0) return samplePopulation(context);
    const select = (): unknown => ranked[winTournament(ranked.length, 2, context.random)].genome;
    return breed(ranked.length, select, context);
  },

  tell(state, { genomes, losses, sizes }, { population }) {
    const children = genomes.map((genome, at) => ({ genome, loss: losses[at], size: sizes?.[at] ?? 0 }));
    state.ranked = sortIntoFronts([...children, ...state.ranked])
      .flatMap(leastCrowdedFirst)
      .slice(0, population);
  },

  renewLosses({ ranked }, renew) {
    for (const member of ranked) member.loss = renew(member.genome, member.loss);
  },
};
