// How the genetic algorithms make children, with the operators of whatever space they search.
import { InputError } from "../errors.ts";
import type { Parameters } from "../parameters.ts";
import type { OptimizerContext } from "./optimizer.ts";
import { CROSSOVER_NAMES } from "./vectors.ts";

export type Breeding = {
  crossover: string;
  crossoverRate: number;
  mutationRate: number;
  leastMutations: number;
};

export const breedingParameters: Parameters<Breeding> = {
  crossover: {
    help: "How two parents' genes are mixed; auto leaves it to the task",
    default: "auto",
    choices: ["auto", ...CROSSOVER_NAMES],
  },
  crossoverRate: { help: "Chance that a child has two parents", default: 0.8, min: 0, max: 1 },
  mutationRate: { help: "Chance that a gene mutates", default: 0.02, min: 0, max: 1 },
  leastMutations: { help: "Raises that chance until so many genes mutate on average", default: 1, min: 0 },
};

type Context = OptimizerContext<unknown, Breeding>;

export function checkCrossover({ space, parameters: { crossover } }: Context): void {
  if (crossover === "auto" || space.crossovers?.[crossover]) return;
  throw new InputError(
    `This task's genomes have no ${crossover} crossover. Leave the setting crossover out.`,
  );
}

export function breed(count: number, select: () => unknown, context: Context): unknown[] {
  const { space, random, parameters } = context;
  const crossover = space.crossovers?.[parameters.crossover] ?? space.crossover.bind(space);
  const rate = Math.min(1, Math.max(parameters.mutationRate, parameters.leastMutations / space.size));
  const children: unknown[] = [];
  while (children.length < count) {
    const child = random() < parameters.crossoverRate ? crossover(select(), select(), random) : select();
    children.push(space.mutate(child, rate, random));
  }
  return children;
}
