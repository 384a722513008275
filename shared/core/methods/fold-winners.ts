import { mean } from "../numeric/arrays.ts";
import type { SearchSpace } from "../optimizers/optimizer.ts";
import { extendFront } from "../search/front.ts";
import type { SearchOutcome } from "../search/search.ts";
import type { Settings } from "../settings.ts";
import type { Dataset } from "../table/dataset.ts";
import { crossValidation, type Split } from "../table/splits.ts";
import { namesOf } from "../table/table.ts";
import type { Choice } from "./choice.ts";
import { type Conclusion, type Method, type MethodContext, type Outcome, streamOf } from "./method.ts";
import { prepareLoss } from "./scoring.ts";
import { flipScore, planOf, searchUnit, winnersOf } from "./units.ts";

export interface Encoding<Genome> {
  space: SearchSpace<Genome>;
  /** The choice is valid only until the next call. */
  decode(genome: Genome): Choice;
  /** How much a choice keeps, for searches that trade score against size. */
  sizeOf(choice: Choice): number;
}

/** The winners of a fold's runs, best first. */
export interface FoldWinners {
  split: Split;
  choices: Choice[];
}

export interface FoldScheme<Options extends Settings, Genome, Answer> {
  encode(context: MethodContext<Options>, split: Split): Encoding<Genome>;
  reduce(context: MethodContext<Options>, folds: FoldWinners[]): Answer;
  /** By default, `folds` stratified ones. */
  splits?(context: MethodContext<Options>): Split[];
}

export function foldWinnersMethod<Options extends Settings, Genome, Answer>(
  scheme: FoldScheme<Options, Genome, Answer>,
): Method<Options, Answer> {
  return {
    onlyRefits: true,
    stages: ({ folds, runs, evaluations }) => [{ name: "search", units: folds * runs, evaluations }],
    start(context) {
      const { folds, runs } = context.settings;
      const splits =
        scheme.splits?.(context) ?? crossValidation(context.dataset, folds, streamOf(context, "folds"));
      // Groups or times can leave fewer usable splits than folds.
      const splitOf = (fold: number): Split => splits[fold % splits.length];
      let prepared: { fold: number; lossOf(choice: Choice): number } | undefined;

      /** The front of the first fold's runs together: other folds' scores come from other rows. */
      function frontOf(outcomes: Outcome[]): Conclusion<Answer>["front"] {
        const points = (outcomes.slice(0, runs) as SearchOutcome<Genome>[]).flatMap(
          ({ front }) => front ?? [],
        );
        if (points.length === 0) return undefined;
        const [losses, sizes] = [
          Float64Array.from(points, ({ loss }) => loss),
          Float64Array.from(points, ({ size }) => size),
        ];
        const { decode } = scheme.encode(context, splitOf(0));
        return extendFront([], { genomes: points.map(({ genome }) => genome), losses, sizes }).map(
          ({ genome, loss, size }) => {
            const { features } = decode(genome);
            const columns =
              features && namesOf(context.dataset.features).filter((_, feature) => features[feature]);
            return { score: flipScore(context.settings, loss), size, columns };
          },
        );
      }

      return {
        unit(_stage, index) {
          const fold = Math.floor(index / runs);
          const { space, decode, sizeOf } = scheme.encode(context, splitOf(fold));
          const plan = {
            ...planOf(context.settings, space),
            sizeOf: (genome: Genome) => sizeOf(decode(genome)),
          };
          return searchUnit(
            plan,
            () => streamOf(context, "search", fold, index % runs),
            () => {
              if (prepared?.fold !== fold) prepared = { fold, lossOf: prepareLoss(context, splitOf(fold)) };
              const { lossOf } = prepared;
              return (genome) => lossOf(decode(genome));
            },
          );
        },
        conclude([outcomes]) {
          const winners = Array.from({ length: folds }, (_, fold) =>
            winnersOf<Genome>(outcomes.slice(fold * runs, (fold + 1) * runs)),
          );
          // An encoding reuses its arrays, so each winner gets its own.
          const decoded = winners.map((ofFold, fold) => ({
            split: splitOf(fold),
            choices: ofFold.map(({ genome }) => scheme.encode(context, splitOf(fold)).decode(genome)),
          }));
          const loss = mean(winners.map(([best]) => best.loss));
          return {
            answer: scheme.reduce(context, decoded),
            score: flipScore(context.settings, loss),
            front: frontOf(outcomes),
          };
        },
      };
    },
  };
}

/** For each row of the table, the weight that it got in the best run of each fold that trained on it. */
export function weightsByRow({ target }: Dataset, folds: FoldWinners[]): number[][] {
  const byRow = Array.from(target.values, (): number[] => []);
  for (const { split, choices } of folds) {
    choices[0].weights?.forEach((weight, position) => {
      byRow[split.train[position]].push(weight);
    });
  }
  return byRow;
}
