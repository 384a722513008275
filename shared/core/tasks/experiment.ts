import { InputError } from "../errors.ts";
import { flipSign } from "../metrics/metric.ts";
import { metrics } from "../metrics/registry.ts";
import { ascending, gather } from "../numeric/arrays.ts";
import { randomStream } from "../numeric/random.ts";
import { optimizers } from "../optimizers/registry.ts";
import type { Objective } from "../search/evaluation.ts";
import { type Checkpoint, Search, type SearchOutcome } from "../search/search.ts";
import type { Settings } from "../settings.ts";
import { type Dataset, toDataset } from "../table/dataset.ts";
import { type Split, stratifiedFolds } from "../table/splits.ts";
import type { Table } from "../table/table.ts";
import { prepareModel } from "./model.ts";
import { tasks } from "./registry.ts";
import type { Answer, Choice, Encoding } from "./task.ts";

export type Outcome = SearchOutcome<unknown>;

export function searchCount({ folds, runs }: Settings): number {
  return folds * runs;
}

/** One task on one table: `runs` searches on each of `folds` splits, numbered a fold after a fold. */
export class Experiment {
  readonly settings: Settings;
  readonly dataset: Dataset;
  private readonly splits: Split[];
  /** A prepared fold is large, and searches come in order, so only the latest is kept. */
  private prepared?: { fold: number; objective: Objective<unknown> };

  constructor(table: Table, settings: Settings) {
    this.settings = settings;
    this.dataset = toDataset(table, settings);
    this.splits = stratifiedFolds(this.dataset, settings.folds, randomStream(settings.seed, "folds"));
  }

  place(search: number): { fold: number; run: number } {
    return { fold: Math.floor(search / this.settings.runs), run: search % this.settings.runs };
  }

  open(search: number, checkpoint?: Checkpoint<unknown>): Search<unknown> {
    const { optimizer, optimizerOptions: parameters, population, evaluations, seed } = this.settings;
    const { fold, run } = this.place(search);
    const { space } = this.encoding(fold);
    const plan = { optimizer: optimizers[optimizer], parameters, space, population, evaluations };
    return new Search(plan, checkpoint ?? randomStream(seed, "search", fold, run));
  }

  objective(search: number): Objective<unknown> {
    const { fold } = this.place(search);
    if (this.prepared?.fold !== fold) {
      this.prepared = undefined;
      this.prepared = { fold, objective: this.prepareObjective(fold) };
    }
    return this.prepared.objective;
  }

  /** The task's answer, and the mean over the folds of the best run's score. */
  reduce(outcomes: Outcome[]): { answer: Answer; score: number } {
    const { task, metric, runs, folds } = this.settings;
    let totalLoss = 0;
    const winners = this.splits.map((split, fold) => {
      const ofFold = outcomes.slice(fold * runs, (fold + 1) * runs);
      const bests = ofFold.flatMap(({ best }) => best ?? []).sort((a, b) => ascending(a.loss, b.loss));
      if (bests.length === 0) {
        throw new InputError(
          `Every candidate failed on fold ${fold + 1}: ${ofFold[0].firstFailure}. Try another --metric or --model.`,
        );
      }
      totalLoss += bests[0].loss;
      // An encoding reuses its arrays, so each winner gets its own.
      return { split, choices: bests.map(({ genome }): Choice => this.encoding(fold).decode(genome)) };
    });
    return {
      answer: tasks[task].reduce(this.dataset, winners),
      score: flipSign(metrics[metric], totalLoss / folds),
    };
  }

  private encoding(fold: number): Encoding<unknown> {
    return tasks[this.settings.task].encode(this.dataset, this.splits[fold]);
  }

  private prepareObjective(fold: number): Objective<unknown> {
    const { dataset, settings } = this;
    const { values, classes, positive } = dataset.target;
    const split = this.splits[fold];
    const metric = metrics[settings.metric];
    const { decode } = this.encoding(fold);
    const fit = prepareModel(dataset, split, settings, metric.needsProbabilities);
    const score = metric.prepare({
      values: gather(values, split.validation),
      classCount: classes.length,
      positive,
    });
    return (genome) => flipSign(metric, score(fit(decode(genome))));
  }
}
