import type { Finding } from "../chain/task-search.ts";
import { seedOf } from "../chain/task-search.ts";
import { lazily } from "../lazily.ts";
import type { MethodContext, Outcome, Procedure, Unit } from "../methods/method.ts";
import { computedBy } from "../methods/units.ts";
import { range } from "../numeric/arrays.ts";
import { type Dataset, toDataset } from "../table/dataset.ts";
import { withCopiesJoined } from "../table/repeats.ts";
import { verdictSplits } from "../table/splits.ts";
import type { Table } from "../table/table.ts";
import { type Check, runCheck } from "../verdict/check.ts";
import type { HeldOut } from "../verdict/held-out.ts";
import { heldOutFold, heldOutTable } from "../verdict/held-out.ts";
import { type Design, type DesignStage, methodOf, outerFoldsOf, stagesOf } from "./layout.ts";

export interface UnitPlace {
  stage: number;
  index: number;
}

const ANSWER_REPLICA = 0;

/** A design on its table: it makes each unit from the outcomes before it, and concludes from them all. */
export class Experiment {
  readonly design: Design;
  readonly stages: DesignStage[];
  readonly dataset: Dataset;
  readonly table: Table;
  private readonly test: Table | undefined;
  private readonly outerSplits = lazily(() => {
    const [{ seed, check }] = this.design.steps;
    return verdictSplits(this.dataset, check, seed);
  });
  /** Prepared folds are large, and units come in order, so only the latest procedure is kept. */
  private latest?: { replica: number; step: number; procedure: Procedure<unknown> };

  constructor(design: Design, table: Table, test?: Table) {
    this.design = design;
    this.stages = stagesOf(design);
    const dataset = toDataset(table, design.steps[0]);
    this.dataset = design.steps[0].copies ? withCopiesJoined(dataset) : dataset;
    this.table = table;
    this.test = test;
  }

  /** The units whose outcomes this one needs, a stage after a stage. */
  needs(place: UnitPlace): UnitPlace[][] {
    const replica = this.replicaOf(place);
    return this.stages
      .slice(0, place.stage)
      .map(({ unitsAReplica }, stage) =>
        Array.from(range(unitsAReplica), (at) => ({ stage, index: replica * unitsAReplica + at })),
      );
  }

  unit(place: UnitPlace, needed: Outcome[][]): Unit {
    const { step, position, unitsAReplica } = this.stages[place.stage];
    const replica = this.replicaOf(place);
    if (step === undefined) {
      return {
        compute: () => ({
          evaluations: 0,
          value: runCheck(
            this.findings(replica, needed),
            this.heldOut(replica),
            this.design.searches,
            this.stages[place.stage].units,
          ),
        }),
      };
    }
    if (this.latest?.replica !== replica || this.latest.step !== step) {
      const context = this.contextAfter(replica, this.findings(replica, needed, step));
      this.latest = {
        replica,
        step,
        procedure: methodOf(context.settings, this.design.searches).start(context),
      };
    }
    return this.latest.procedure.unit(
      position,
      place.index % unitsAReplica,
      this.outcomesOfStep(step, needed),
    );
  }

  /** `outcomes` has every unit's, a stage after a stage. */
  conclude(outcomes: Outcome[][]): { findings: Finding[]; checks: Check[] } {
    const own = outcomes.map((ofStage, stage) => ofStage.slice(0, this.stages[stage].unitsAReplica));
    const checks = this.outcomesOfStep(undefined, outcomes)
      .flat()
      .map(computedBy<Check>);
    return { findings: this.findings(ANSWER_REPLICA, own), checks };
  }

  private replicaOf({ stage, index }: UnitPlace): number {
    const { step, unitsAReplica } = this.stages[stage];
    if (step !== undefined) return Math.floor(index / unitsAReplica);
    return outerFoldsOf(this.design) > 0 ? index + 1 : ANSWER_REPLICA;
  }

  private heldOut(replica: number): HeldOut {
    if (this.test) return heldOutTable(this.dataset, this.test, this.design.steps[0]);
    return heldOutFold(this.dataset, this.outerSplits()[replica - 1].validation);
  }

  private outcomesOfStep(step: number | undefined, outcomes: Outcome[][]): Outcome[][] {
    return outcomes.filter((_, stage) => this.stages[stage].step === step);
  }

  private contextAfter(replica: number, earlier: Finding[]): MethodContext {
    const settings = this.design.steps[earlier.length];
    const seed = seedOf(settings.seed, replica, earlier.length);
    const inOuterFold = replica !== ANSWER_REPLICA;
    const last = earlier.at(-1);
    if (last) return { settings, seed, inOuterFold, dataset: last.fitted().training };
    const labelled = inOuterFold ? this.outerSplits()[replica - 1].train : this.dataset.labelled;
    // A paper's search splits the rows as the paper does. Its verdict still keeps copies together.
    const { origins } = settings.asked.step.preset ? this.table : this.dataset;
    return { settings, seed, inOuterFold, dataset: { ...this.dataset, labelled, origins } };
  }

  private findings(replica: number, outcomes: Outcome[][], steps = this.design.steps.length): Finding[] {
    const findings: Finding[] = [];
    while (findings.length < steps) {
      const context = this.contextAfter(replica, findings);
      const own = this.outcomesOfStep(findings.length, outcomes);
      const { searches } = this.design;
      const answered = { ...context, ...methodOf(context.settings, searches).start(context).conclude(own) };
      findings.push({
        ...answered,
        outcomes: own,
        fitted: lazily(() => searches[context.settings.task].fit(answered)),
      });
    }
    return findings.flatMap(
      (finding) => this.design.searches[finding.settings.task].expand?.(finding) ?? finding,
    );
  }
}
