// Subsets are scored fold by fold, and one drops out once it is clearly too far behind: Maron and Moore (1994).

import { argmin, mean, sum } from "../../../core/numeric/arrays.ts";
import { evaluateBatch } from "../../../core/search/evaluation.ts";
import { isClear, type Lag, lagBehind } from "../../../core/search/lag.ts";
import type { Settings } from "../../../core/settings.ts";
import type { Split } from "../../../core/table/splits.ts";
import { toleranceOf } from "../../../core/verdict/tolerance.ts";
import type { SelectionContext } from "./selection.ts";
import { smoothMetricOf, subsetFitter } from "./subset-loss.ts";

/** No subset drops out before it has been scored on this many folds. */
const LEAST_FOLDS = 3;

export interface Runner {
  mask: Uint8Array;
  /** For each fold that it ran: the loss that decides, and the user's own. */
  losses: number[];
  ownLosses: number[];
  /** It ran to the end. */
  lasted: boolean;
}

/** How far some losses are behind others on the same folds, beyond what the user's tolerance allows. */
function excessOver(settings: Settings, losses: number[], others: number[]): Lag {
  const { gap, error } = lagBehind(losses, others);
  return { gap: gap - toleranceOf(settings, mean(others)), error };
}

export function isClearlyWithinTolerance(settings: Settings, losses: number[], others: number[]): boolean {
  const { gap, error } = excessOver(settings, losses, others);
  return isClear({ gap: -gap, error });
}

/** A tolerance in the metric's units needs the metric's own losses. A percentage is of the loss that decides. */
function comparedLosses({ tolerance }: Settings, { losses, ownLosses }: Runner): number[] {
  return typeof tolerance === "number" ? ownLosses : losses;
}

function isClearlyBehind({ settings }: SelectionContext, runner: Runner, other: Runner): boolean {
  return isClear(excessOver(settings, comparedLosses(settings, runner), comparedLosses(settings, other)));
}

/** Both runners must have run to the end. */
export function isAsGood({ settings }: SelectionContext, runner: Runner, other: Runner): boolean {
  return isClearlyWithinTolerance(
    settings,
    comparedLosses(settings, runner),
    comparedLosses(settings, other),
  );
}

export function leaderOf(runners: Runner[]): Runner {
  const lasting = runners.filter(({ lasted }) => lasted);
  return lasting[argmin(lasting.map(({ losses }) => sum(losses)))];
}

export function race(context: SelectionContext, masks: Uint8Array[], splits: Split[]): Runner[] {
  const distinct = new Map(masks.map((mask) => [mask.join(""), mask]));
  const runners = Array.from(
    distinct.values(),
    (mask): Runner => ({ mask, losses: [], ownLosses: [], lasted: true }),
  );
  for (const [fold, split] of splits.entries()) {
    const running = runners.filter(({ lasted }) => lasted);
    if (running.length === 1 && fold >= LEAST_FOLDS) break;
    const pool = [...masks[0].keys()].filter((feature) => running.some(({ mask }) => mask[feature]));
    const fit = subsetFitter(context, pool, split);
    const { losses } = evaluateBatch(({ mask, ownLosses }: Runner) => {
      const { loss, ownLoss } = fit(mask);
      ownLosses[fold] = ownLoss();
      return loss;
    }, running);
    for (const [at, runner] of running.entries()) {
      runner.losses.push(losses[at]);
      runner.ownLosses[fold] ??= Infinity;
    }
    if (fold + 1 < LEAST_FOLDS) continue;
    const leader = leaderOf(runners);
    for (const runner of running)
      runner.lasted = runner === leader || !isClearlyBehind(context, runner, leader);
  }
  return runners;
}

/**
 * Log-loss can favour a subset that the user's metric does not, such as one that never predicts a rare class. Such a
 * winner is replaced by the smallest subset that loses nothing by that metric, which may be the whole table.
 */
export function guardOwnMetric({ settings }: SelectionContext, winner: Runner, runners: Runner[]): Runner {
  const whole = runners.find(({ mask }) => mask.every(Boolean));
  if (!whole || smoothMetricOf(settings) !== "log-loss" || settings.metric === "log-loss") return winner;
  const lagOf = ({ ownLosses }: Runner): number =>
    lagBehind(ownLosses.slice(0, whole.ownLosses.length), whole.ownLosses).gap;
  if (!(lagOf(winner) > toleranceOf(settings, mean(whole.ownLosses)))) return winner;
  const safe = runners.filter((runner) => lagOf(runner) <= 0);
  return safe[argmin(safe.map(({ mask }) => sum(mask)))];
}

/** The smallest subset that is as good as the best, which may be the best itself. */
export function smallestGood(context: SelectionContext, runners: Runner[]): Runner {
  const leader = leaderOf(runners);
  const good = [leader, ...runners.filter((runner) => runner.lasted && isAsGood(context, runner, leader))];
  return good[argmin(good.map(({ mask }) => sum(mask)))];
}
