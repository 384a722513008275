import type { HeldOutFit } from "../../../core/chain/importance.ts";
import { addRises, fitForImportance, Rise } from "../../../core/chain/importance.ts";
import { linearModelFor } from "../../../core/chain/quick-models.ts";
import { lazily } from "../../../core/lazily.ts";
import { learners } from "../../../core/learners/registry.ts";
import { streamOf } from "../../../core/methods/method.ts";
import { defaultModel, prepareModel, whileSearching } from "../../../core/methods/scoring.ts";
import type { Scoring } from "../../../core/metrics/scorers.ts";
import { chancesOf, prepareScorer, truthOf } from "../../../core/metrics/scorers.ts";
import { argsortDown, gather, mean, variance } from "../../../core/numeric/arrays.ts";
import { NARROW, NATIVE } from "../../../core/preparation/fit.ts";
import type { ModelSettings } from "../../../core/settings.ts";
import type { Dataset, Target } from "../../../core/table/dataset.ts";
import { classSizes, inputColumns } from "../../../core/table/dataset.ts";
import type { NewRows } from "../../../core/table/new-rows.ts";
import { sampleTable } from "../../../core/table/pool.ts";
import type { Split } from "../../../core/table/splits.ts";
import { crossValidation } from "../../../core/table/splits.ts";
import type { Column } from "../../../core/table/table.ts";
import { cellValues } from "./cells.ts";
import type { ConstructContext } from "./settings.ts";
import { suitsTrees } from "./settings.ts";
import type { Learning, Source, Statistic } from "./sources.ts";
import { isStatistic, targetValues } from "./sources.ts";
import { crossFit, fittingSplits, learningOf } from "./statistics.ts";

/** The rows are cut into this many parts, and one is kept from the search to validate its columns. */
const ROW_PARTS = 4;
/** Past this, half of the rows teach a model about as much as two thirds, at half the cost. */
const MOST_ROWS_FOR_THREE_FOLDS = 5000;
/** How many times as long boosting's steps are. A rougher fit would leave residuals that the real model does not. */
export const PACE = 2;
/** With more classes, columns are made for the commonest. */
const MOST_OUTPUTS = 4;
/** A floor on p × (1 − p), so that a confident prediction still has some weight. */
const LEAST_CURVATURE = 0.01;

/** A source with its value in every row. */
export interface Leaf {
  source: Source;
  values: Float64Array;
}

/** What the model still gets wrong, in each row of the table. A row that was not scored has zeros. */
export interface Residuals {
  /** The weighted answer less the prediction: of the number, in units of the errors' spread, or of one class. */
  errors: Float32Array;
  /** The loss's second derivative, times the row's weight. */
  curvatures: Float32Array;
  predictions: Float32Array;
}

/** The rows that columns are searched on, and those that then validate them, as a table of their own. */
export class WorkingTable {
  /** Its `labelled` rows are the search's. */
  readonly dataset: Dataset;
  readonly validation: Int32Array;
  readonly rows: NewRows;
  /** The classes that columns are made for; for a number, one that is undefined. */
  readonly labels: (string | undefined)[];
  readonly context: ConstructContext;
  private readonly splitsFor: (source: Statistic) => Split[];

  constructor(context: ConstructContext) {
    const random = streamOf(context, "working rows");
    const table = {
      ...sampleTable(context.dataset, context.settings.searchRows ?? Infinity, random),
      folds: undefined,
    };
    const { target } = table;
    // Splits in time have one more part than folds.
    const folds = table.times ? ROW_PARTS - 1 : ROW_PARTS;
    const { train, validation } = crossValidation(table, folds, random).at(-1) as Split;
    this.dataset = { ...table, labelled: train };
    this.validation = validation;
    this.rows = { columns: inputColumns(table), rows: table.labelled };
    this.context = { ...context, dataset: this.dataset };
    this.splitsFor = fittingSplits(this.context, validation);
    const commonest = argsortDown(classSizes(table.target, train)).slice(0, MOST_OUTPUTS);
    this.labels =
      target.classes.length === 0
        ? [undefined]
        : (target.classes.length === 2 ? [target.positive] : commonest).map((label) => target.classes[label]);
  }

  leafOf(source: Source, learning?: Learning<unknown>): Leaf {
    if (!isStatistic(source)) return { source, values: cellValues(source, this.rows) };
    return {
      source,
      values: crossFit(
        learning ?? learningOf(source, this.dataset),
        this.splitsFor(source),
        this.rows.rows.length,
      ),
    };
  }

  /** The table with more columns, and without some of its own. */
  private with(made: Float64Array[], dropped: string[]): Dataset {
    const columns = made.map((values, at): Column => ({ name: `\0${at}`, type: "number", values }));
    return {
      ...this.dataset,
      features: [...this.dataset.features.filter(({ name }) => !dropped.includes(name)), ...columns],
    };
  }

  /** A quick model of the same kind as the user's. */
  private searchModel(): ModelSettings {
    const { settings, dataset } = this.context;
    if (settings.searchModel) return settings.searchModel;
    if (learners[settings.model].hurried) return whileSearching(settings, settings, PACE);
    const model = suitsTrees(settings) ? "boosting" : linearModelFor(dataset.target.problem);
    return whileSearching({ hurries: true }, defaultModel(model, dataset.labelled.length), PACE);
  }

  /** Fits a model on one split of the changed table. The fit's `withShuffled` takes a position in `made`. */
  fitWith(made: Float64Array[], dropped: string[], model: ModelSettings, split: Split): HeldOutFit {
    const dataset = { ...this.with(made, dropped), labelled: split.train };
    const { predictions, withShuffled } = fitForImportance(dataset, split.validation, {
      ...model,
      seed: this.context.seed,
      random: streamOf(this.context, "shuffling"),
    });
    const first = dataset.features.length - made.length;
    return { predictions, withShuffled: (position) => withShuffled(first + position) };
  }

  /** For each made column: how far the loss rises when it is shuffled, on a third of the search's rows. */
  risesWith(made: Float64Array[], dropped: string[]): Rise[] {
    const [split] = crossValidation(this.dataset, 3, streamOf(this.context, "importance", made.length));
    const model = whileSearching({ hurries: true }, this.searchModel(), PACE);
    const rises = made.map(() => new Rise());
    addRises(rises, this.fitWith(made, dropped, model, split), truthOf(this.dataset, split.validation));
    return rises;
  }

  /** The residuals of a model that predicts the mean, for the first of `labels`. */
  readonly residualsOfMean = lazily((): Residuals => {
    const answers = targetValues(this.dataset, { label: this.labels[0] });
    const own = gather(answers, this.dataset.labelled);
    const [centre, spread] = [mean(own), Math.sqrt(variance(own))];
    const errors = Float32Array.from(answers, (answer) => (answer - centre) / spread);
    return { errors, curvatures: errors.map(() => 1), predictions: errors.map(() => 0) };
  });

  /** Out-of-fold, on the search's rows: the residuals for each of `labels`, and the mean loss. */
  residualsWith(made: Float64Array[], dropped: string[] = []): { residuals: Residuals[]; loss: number } {
    const dataset = this.with(made, dropped);
    const { target, weights } = dataset;
    const classifies = target.classes.length > 0;
    const size = this.rows.rows.length;
    const model = this.searchModel();
    const options = {
      ...model,
      seed: this.context.seed,
      probabilities: classifies,
      once: true,
      choice: learners[model.model].native ? NATIVE : NARROW,
    };
    const fitted = this.labels.map(() => new Float64Array(size).fill(Number.NaN));
    const losses = crossValidation(
      this.dataset,
      dataset.labelled.length > MOST_ROWS_FOR_THREE_FOLDS ? 2 : 3,
      streamOf(this.context, "residuals"),
    ).map(({ train, validation }) => {
      const predictions = prepareModel(
        { ...dataset, labelled: train },
        { columns: dataset.features, rows: validation },
        options,
      )({});
      for (const [output, label] of this.labels.entries()) {
        const own =
          label === undefined ? predictions.values : chancesOf(predictions, target.classes.indexOf(label));
        for (let at = 0; at < own.length; at++) fitted[output][validation[at]] = own[at];
      }
      return prepareScorer(smoothScoring(target), truthOf(dataset, validation))(predictions);
    });
    const usualWeight = weights ? mean(gather(weights, dataset.labelled)) : 1;
    const residuals = this.labels.map((label, output) => {
      const answers = targetValues(dataset, { label });
      const [errors, curvatures] = [new Float32Array(size), new Float32Array(size)];
      const unit = classifies ? 1 : mean(losses) || 1;
      for (let row = 0; row < size; row++) {
        const value = fitted[output][row];
        if (Number.isNaN(value)) continue;
        const weight = (weights?.[row] ?? 1) / usualWeight;
        errors[row] = (weight * (answers[row] - value)) / unit;
        curvatures[row] = weight * (classifies ? Math.max(LEAST_CURVATURE, value * (1 - value)) : 1);
      }
      return { errors, curvatures, predictions: Float32Array.from(fitted[output], (value) => value || 0) };
    });
    return { residuals, loss: mean(losses) };
  }
}

/** Columns are chosen by the loss that models fit, which is far less noisy than most metrics. */
export function smoothScoring({ classes }: Target): Scoring {
  return { metric: classes.length > 0 ? "log-loss" : "rmse" };
}
