// The search keeps the best few laws of each size, and varies them. Small laws are kept however well larger ones fit,
// since they may lead to better ones.
import type { SearchUnit } from "../../../../core/methods/method.ts";
import { best, range } from "../../../../core/numeric/arrays.ts";
import { type Random, randomIndex } from "../../../../core/numeric/random.ts";
import type { Optimizer, SearchSpace } from "../../../../core/optimizers/optimizer.ts";
import { pick } from "../../../../core/programs/space.ts";
import { type Checkpoint, Search, type SearchOutcome } from "../../../../core/search/search.ts";
import { factorsIn, keyOf, lawSize, productsIn, type Sum } from "./expression.ts";
import { isExact, type Law, type LawFitter, MOST_SIZE, type Trial } from "./fitter.ts";
import { loosen, varied } from "./moves.ts";

const POPULATION = 20;
/** Stands for the loss of a candidate that is undefined, or was given up. It ranks last, but has not failed. */
const WORST_LOSS = 10;
const LAWS_A_SIZE = 3;
/** The attempts to draw a candidate that is new, and not too large. */
const MOST_DRAWS = 8;
/** This share of the parents come from the best few laws. The others are the smaller of two random laws. */
const ELITE = { share: 0.25, laws: 3 };
/** A candidate's trial loss must be below each of these multiples of a kept law's. */
const BARS = {
  /** Of the worst law of its size, once that size is full. */
  ofSize: 1.05,
  /** Of every smaller law. */
  ofSmaller: 2,
  /** Of the best law, if the candidate's size exceeds that law's by more than 1. */
  ofBest: 0.92,
};
/** If the best law's loss is still this high after this many candidates, there is probably no law. */
const GIVING_UP = { loss: 0.1, candidates: 200 };

interface Candidate {
  start: Sum;
  /** The trial loss that it must beat to be of use. */
  bar: number;
}

interface Archive {
  /** The shortest description first. */
  laws: Law[];
  /** The keys of the laws that were tried or finished, so that neither is done twice. */
  seen: string[];
}

export interface LawOutcome extends SearchOutcome<Candidate> {
  laws: Law[];
}

export const isHopeless = (laws: Law[]): boolean => !(laws[0]?.loss < GIVING_UP.loss);

export function archiveOf(laws: Law[]): Law[] {
  const kept: Law[] = [];
  for (const law of best(laws, laws.length, ({ length }) => -length)) {
    const alike = kept.filter(({ size }) => size === law.size);
    if (alike.length < LAWS_A_SIZE && alike.every(({ sum }) => keyOf(sum) !== keyOf(law.sum))) kept.push(law);
  }
  return kept;
}

function barFor(size: number, laws: Law[]): number {
  const alike = laws.filter((law) => law.size === size);
  const bars = laws.filter((law) => law.size < size).map(({ trialLoss }) => BARS.ofSmaller * trialLoss);
  if (alike.length === LAWS_A_SIZE)
    bars.push(BARS.ofSize * Math.max(...alike.map(({ trialLoss }) => trialLoss)));
  if (size > laws[0]?.size + 1) bars.push(BARS.ofBest * laws[0].trialLoss);
  return Math.min(Number.MAX_VALUE, ...bars);
}

function drawParent(laws: Law[], random: Random): Sum {
  if (laws.length === 0) return [{ weight: 1, factors: [] }];
  if (random() < ELITE.share)
    return laws[randomIndex(random, 1 + randomIndex(random, Math.min(ELITE.laws, laws.length)))].sum;
  const [first, second] = [pick(laws, random), pick(laws, random)];
  return (first.size < second.size ? first : second).sum;
}

function lawOptimizer(
  fitter: LawFitter,
  trialOf: (candidate: Candidate) => Trial,
  inherited: Law[],
): Optimizer<Candidate, Archive> {
  const sets = new WeakMap<Archive, Set<string>>();
  function isNew(archive: Archive, key: string): boolean {
    const set = sets.getOrInsertComputed(archive, ({ seen }) => new Set(seen));
    if (set.has(key)) return false;
    set.add(key);
    archive.seen.push(key);
    return true;
  }
  function draw(archive: Archive, random: Random): Candidate {
    const { laws } = archive;
    for (let draws = 1; ; draws++) {
      const start = varied(
        [drawParent(laws, random), drawParent(laws, random)],
        fitter.vocabulary,
        fitter.trialRows,
        random,
      );
      if (
        draws === MOST_DRAWS ||
        (settledSize(start) <= MOST_SIZE && isNew(archive, keyOf(start) + signsOf(start)))
      )
        return { start, bar: barFor(settledSize(start) - 1, laws) };
    }
  }
  return {
    parameters: {},
    // Inherited laws were tried on other rows, so their trial losses are measured again.
    start: () => ({
      laws: inherited.map((law) => ({
        ...law,
        trialLoss: Math.min(Number.MAX_VALUE, fitter.tryOut(law.sum, Infinity).loss),
      })),
      seen: [],
    }),
    ask(archive, { random }) {
      if (isExact(archive.laws[0])) return [];
      const candidates = Array.from(range(POPULATION), () => draw(archive, random));
      if (archive.laws.length > 0) return candidates;
      const powerLaw = { weight: 1, factors: [] };
      loosen(powerLaw, fitter.vocabulary, random);
      return candidates.with(0, { start: [powerLaw], bar: Number.MAX_VALUE });
    },
    tell(archive, { genomes, losses }) {
      for (const [at, candidate] of genomes.entries()) {
        if (1 + losses[at] >= Math.min(candidate.bar, WORST_LOSS) || isExact(archive.laws[0])) continue;
        const trial = trialOf(candidate);
        const key = keyOf(trial.sum);
        // One shape can have several fits, which their losses tell apart.
        if (
          trial.loss >= barFor(lawSize(trial.sum), archive.laws) ||
          !isNew(archive, key + trial.loss.toPrecision(2))
        )
          continue;
        const law = fitter.finish(trial);
        if (law) archive.laws = archiveOf([...archive.laws, law]);
      }
    },
  };
}

function settledSize(sum: Sum): number {
  return lawSize(sum) - factorsIn(sum).filter(({ power }) => power === 0).length;
}

const signsOf = (sum: Sum): string =>
  productsIn(sum)
    .map(({ weight }) => +(weight > 0))
    .join("");

interface LawSearch {
  fitter(): LawFitter;
  random(): Random;
  evaluations: number;
  /** The laws to go on from. */
  inherited: Law[];
  mayGiveUp: boolean;
}

export function lawSearchUnit({ fitter, random, evaluations, inherited, mayGiveUp }: LawSearch): SearchUnit {
  // Scoring returns only a loss, so the fitted law is kept here, or else fitted again.
  const trials = new WeakMap<Candidate, Trial>();
  const trialOf = (candidate: Candidate): Trial =>
    trials.getOrInsertComputed(candidate, ({ start, bar }) => fitter().tryOut(start, bar));
  return {
    // Subtracting 1 gives minus R², which is the stage's metric as a loss.
    evaluate: ({ genomes }) => ({
      losses: Float64Array.from(
        genomes as Candidate[],
        (candidate) => Math.min(WORST_LOSS, trialOf(candidate).loss) - 1,
      ),
    }),
    open({ checkpoint, budget = evaluations }) {
      // `Search` never tells an optimizer of a budget's last generation, so the budget is enforced here instead.
      const plan = {
        optimizer: lawOptimizer(fitter(), trialOf, inherited),
        parameters: {},
        space: {} as SearchSpace<Candidate>,
        population: POPULATION,
        evaluations: Infinity,
      };
      const search = new Search(plan, (checkpoint as Checkpoint<Candidate> | undefined) ?? random());
      const laws = (): Law[] => (search.checkpoint().optimizer as Archive).laws;
      return {
        get done() {
          const spent = search.outcome.evaluations;
          return (
            search.done ||
            spent >= budget ||
            (mayGiveUp && spent >= GIVING_UP.candidates && isHopeless(laws()))
          );
        },
        get pending() {
          return search.pending;
        },
        get outcome(): LawOutcome {
          return { ...search.outcome, laws: laws() };
        },
        advance: (evaluation) => search.advance(evaluation),
        checkpoint: () => search.checkpoint(),
      };
    },
  };
}
