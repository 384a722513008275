// Giovanelli, Bilalli and Abello (2021), section 4: each prototype is searched with the model as it was
// given, and then the model is tuned for the best pipeline.

import { InputError } from "../../../core/errors.ts";
import { lazily } from "../../../core/lazily.ts";
import { learners } from "../../../core/learners/registry.ts";
import {
  type Method,
  type Outcome,
  type Procedure,
  type Stage,
  streamOf,
  type Unit,
} from "../../../core/methods/method.ts";
import { whileSearching } from "../../../core/methods/scoring.ts";
import {
  checkSomeSucceeded,
  computedBy,
  flipScore,
  planOf,
  searchUnit,
} from "../../../core/methods/units.ts";
import { ascending } from "../../../core/numeric/arrays.ts";
import { choiceSpace } from "../../../core/optimizers/choice-space.ts";
import { evaluateBatch } from "../../../core/search/evaluation.ts";
import type { SearchOutcome } from "../../../core/search/search.ts";
import type { ModelSettings } from "../../../core/settings.ts";
import { atMostRows } from "../../../core/table/pool.ts";
import type { Pipeline, PipelineContext, PipelineSettings } from "./pipeline.ts";
import { leavesAsIs } from "./pipeline.ts";
import { type PipelineLoss, preparePipelineLoss } from "./scoring.ts";
import {
  baselineSpace,
  type PipelineSpace,
  prototypeSpace,
  slotsFor,
  tunedSettings,
  tuningSpace,
} from "./spaces.ts";
import type { FittedPipeline } from "./step.ts";
import { fitPipeline } from "./step.ts";

export interface Scored {
  pipeline: Pipeline;
  score: number;
}

export interface PipelineAnswer extends Scored, FittedPipeline {
  /** With only the forced imputing and encoding. */
  baseline?: number;
  /** Each prototype's best before tuning, best first. One whose candidates all failed is left out. */
  prototypes: (Scored & { prototype: string })[];
}

type StageName = "baseline" | "pipelines" | "tuning" | "fit";
type Search = SearchOutcome<Float32Array>;

/** A timed search ends once it has drawn this many times the candidates that its space holds. */
const MOST_DRAWS_A_CANDIDATE = 3;

/** The finalists are compared on this many times the rows that a search had. */
const FINAL_ROWS = 5;
/** A finalist's fits, in full, cost about as much as this many of a search's quick ones. */
const FINAL_COST = 8;

/** A timed job leaves to the pipelines the seconds that a model with few settings could not use. */
function tuningShareOf(settings: PipelineSettings): number {
  const { tuningShare, time, finalists, evaluations } = settings;
  const grid = tunedSettings(settings);
  if (Object.keys(grid).length === 0) return 0;
  if (time === undefined || tuningShare === 1) return tuningShare;
  const usable = finalists * MOST_DRAWS_A_CANDIDATE * choiceSpace([[grid]]).candidates;
  return Math.min(tuningShare, usable / evaluations);
}

function stagesOf(settings: PipelineSettings): (Stage & { name: StageName })[] {
  const { evaluations, prototypes, runs, finalists } = settings;
  const tuningShare = tuningShareOf(settings);
  const searches = (name: StageName, count: number, share: number) =>
    share > 0
      ? [{ name, units: count * runs, evaluations: Math.max(1, Math.round((share * evaluations) / count)) }]
      : [];
  return [
    { name: "baseline", units: 1, evaluations: 1 },
    ...searches("pipelines", prototypes.length, settings.tuningShare < 1 ? 1 - tuningShare : 0),
    ...searches("tuning", finalists, tuningShare),
    { name: "fit", units: 1, evaluations: 1, cost: settings.hurries ? FINAL_COST * (1 + finalists) : 1 },
  ];
}

class PipelineSearch implements Procedure<PipelineAnswer> {
  private readonly context: PipelineContext;
  private readonly stages: ReturnType<typeof stagesOf>;
  private readonly slots = lazily(() => slotsFor(this.context));
  private latest?: { rows: string; lossOf: PipelineLoss };

  constructor(context: PipelineContext) {
    this.context = context;
    this.stages = stagesOf(context.settings);
  }

  unit(stage: number, index: number, earlier: Outcome[][]): Unit {
    const { name, evaluations } = this.stages[stage];
    if (name === "fit") return { compute: () => ({ evaluations: 0, value: this.fitBest(earlier) }) };
    const { space, decode } = this.spaceOf(name, index, earlier);
    const search = searchUnit(
      { ...planOf(this.context.settings, space), evaluations },
      () => streamOf(this.context, name, index),
      () => (genome) => {
        const pipeline = decode(genome);
        return this.lossIn(name)(pipeline, this.modelOf(pipeline, name));
      },
    );
    if (this.context.settings.time === undefined) return search;
    const most = Math.max(evaluations, MOST_DRAWS_A_CANDIDATE * space.candidates);
    return {
      ...search,
      open: ({ checkpoint }) => search.open({ checkpoint, budget: most }),
    };
  }

  conclude(outcomes: Outcome[][]): { answer: PipelineAnswer; score: number } {
    const answer = computedBy<PipelineAnswer>(this.outcomesOf("fit", outcomes)[0]);
    return { answer, score: answer.score };
  }

  /** On a large table, prototypes are compared on one sample, tuned on another, and chosen on a larger one. */
  private lossIn(stage: StageName): PipelineLoss {
    const { context } = this;
    const { searchRows } = context.settings;
    const rows = searchRows === undefined ? "all" : stage.replace("baseline", "pipelines");
    if (this.latest?.rows === rows) return this.latest.lossOf;
    const isFinal = rows === "fit";
    const most = (isFinal ? FINAL_ROWS : 1) * (searchRows ?? Infinity);
    const dataset = atMostRows(context.dataset, most, streamOf(context, "rows", rows));
    const settings = isFinal ? { ...context.settings, folds: 2 } : context.settings;
    this.latest = { rows, lossOf: preparePipelineLoss({ ...context, dataset, settings }) };
    return this.latest.lossOf;
  }

  private outcomesOf(name: StageName, outcomes: Outcome[][]): Outcome[] {
    return outcomes[this.stages.findIndex((stage) => stage.name === name)] ?? [];
  }

  /** A stand-in model serves until tuning, and the model's quicker settings until the last choice. */
  private modelOf(pipeline: Pipeline, stage: StageName): ModelSettings {
    const { settings } = this.context;
    const { model, searchModel } = settings;
    const own = { model, modelOptions: pipeline.modelOptions };
    if (stage === "fit") return own;
    const standsIn =
      searchModel && stage !== "tuning" && (!leavesAsIs(pipeline) || learners[searchModel.model].native);
    return standsIn ? searchModel : whileSearching(settings, own);
  }

  private prototypeOf(index: number): string {
    const { prototypes } = this.context.settings;
    return prototypes[index % prototypes.length];
  }

  /** The baseline is a search, whose one candidate shows a host how expensive they are. */
  private spaceOf(name: StageName, index: number, earlier: Outcome[][]): PipelineSpace {
    const { settings } = this.context;
    if (name === "baseline") return baselineSpace(this.slots(), settings);
    if (name === "pipelines") return prototypeSpace(this.slots(), this.prototypeOf(index), settings);
    const distinct = new Map(
      this.untuned(earlier).map(({ pipeline }) => [JSON.stringify(pipeline), pipeline]),
    );
    const finalists = [...distinct.values()].slice(0, settings.finalists);
    return tuningSpace(finalists[index % finalists.length], settings);
  }

  private scoreOf(loss: number): number {
    return flipScore(this.context.settings, loss);
  }

  /** Best first. Of equals, the shorter pipeline leads, and then the earlier. */
  private ranked<Entry extends Scored>(entries: Entry[]): Entry[] {
    return entries.toSorted(
      (a, b) =>
        ascending(this.scoreOf(a.score), this.scoreOf(b.score)) ||
        a.pipeline.operations.length - b.pipeline.operations.length,
    );
  }

  private winners(name: StageName, outcomes: Outcome[][]): (Scored & { index: number })[] {
    return (this.outcomesOf(name, outcomes) as Search[]).flatMap(({ best }, index) =>
      best
        ? {
            index,
            pipeline: this.spaceOf(name, index, outcomes).decode(best.genome),
            score: this.scoreOf(best.loss),
          }
        : [],
    );
  }

  private prototypeWinners(outcomes: Outcome[][]): PipelineAnswer["prototypes"] {
    return this.ranked(this.winners("pipelines", outcomes))
      .map(({ index, ...scored }) => ({ prototype: this.prototypeOf(index), ...scored }))
      .filter(
        ({ prototype }, place, all) => all.findIndex((other) => other.prototype === prototype) === place,
      );
  }

  /** It fails if there is none. */
  private untuned(outcomes: Outcome[][]): Scored[] {
    const found = this.ranked<Scored>([
      ...this.winners("baseline", outcomes),
      ...this.prototypeWinners(outcomes),
    ]);
    if (found.length === 0) checkSomeSucceeded(this.outcomesOf("baseline", outcomes));
    return found;
  }

  /** A stand-in's score, or a sample's, cannot be set against another. */
  private rescored({ pipeline }: Scored): Scored {
    const { losses } = evaluateBatch(
      () => this.lossIn("fit")(pipeline, this.modelOf(pipeline, "fit")),
      [pipeline],
    );
    return { pipeline, score: this.scoreOf(losses[0]) };
  }

  private fitBest(outcomes: Outcome[][]): PipelineAnswer {
    const { settings } = this.context;
    const [untuned] = this.untuned(outcomes);
    const approximate = settings.searchRows !== undefined || settings.hurries;
    const [{ pipeline, score }] = this.ranked([
      settings.searchModel || approximate ? this.rescored(untuned) : untuned,
      ...this.winners("tuning", outcomes).map((winner) => (approximate ? this.rescored(winner) : winner)),
    ]);
    if (!Number.isFinite(score))
      throw new InputError(
        `The model ${settings.model} failed on its stand-in's best pipeline. Leave --search-model out.`,
      );
    return {
      ...fitPipeline(pipeline, this.context),
      score,
      baseline: this.winners("baseline", outcomes)[0]?.score,
      prototypes: this.prototypeWinners(outcomes),
    };
  }
}

export const prototypeSearch: Method<PipelineSettings, PipelineAnswer> = {
  stages: stagesOf,
  start: (context) => new PipelineSearch(context),
};
