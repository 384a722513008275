import { count } from "../shared/core/wording.ts";
import type { JobProgress } from "../shared/job/plan/survey.ts";

const INTERRUPTED = 130;
const BAR_WIDTH = 20;
const SECONDS_BETWEEN_LOG_LINES = 10;
const CLEAR_LINE = "\r\u001b[K";

export function duration(seconds: number): string {
  if (seconds >= 5400) return `${(seconds / 3600).toFixed(1)} h`;
  return seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

export function shareDone({
  evaluations,
  totalEvaluations,
}: Pick<JobProgress, "evaluations" | "totalEvaluations">): string {
  return `${Math.floor((100 * evaluations) / totalEvaluations)}% done`;
}

export function shareText({ functions, of }: { functions: number; of: number }): string {
  return `${functions < of ? `${functions} of the fleet's ` : ""}${count(of, "function")}`;
}

/** Gives the seconds that are left at the pace since its first call, once there is a pace. */
export function timeLeftEstimator(): (progress: JobProgress) => number | undefined {
  let first: { at: number; evaluations: number } | undefined;
  return ({ evaluations, totalEvaluations }) => {
    first ??= { at: Date.now(), evaluations };
    const done = evaluations - first.evaluations;
    return done > 0
      ? ((Date.now() - first.at) / 1000) * ((totalEvaluations - evaluations) / done)
      : undefined;
  };
}

/** One line that rewrites itself on a terminal; in a log, a plain line now and then. */
export class ProgressLine {
  private readonly timeLeft = timeLeftEstimator();
  private loggedAt = Date.now();

  update(progress: JobProgress): void {
    const [now, left] = [Date.now(), this.timeLeft(progress)];
    const share = progress.evaluations / progress.totalEvaluations;
    const text = shareDone(progress) + (left === undefined ? "" : `, ${duration(left)} left`);
    if (process.stderr.isTTY) {
      const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
      process.stderr.write(CLEAR_LINE + `${bar} ${text}`.slice(0, (process.stderr.columns || Infinity) - 1));
    } else if (now - this.loggedAt > 1000 * SECONDS_BETWEEN_LOG_LINES) {
      this.loggedAt = now;
      console.error(text);
    }
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }
}

export function onInterrupt(progress: ProgressLine, advice: string): void {
  process.once("SIGINT", () => {
    progress.clear();
    console.error(advice);
    process.exit(INTERRUPTED);
  });
}
