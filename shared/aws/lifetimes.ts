// No file may expire while a run needs it. So runs and waits are limited, and old files are not reused.

export const DAY = 86_400_000;

export const DAYS_IN_QUEUE = 3;
export const DAYS_A_RUN = 3;
/** A client uploads a table again once its copy is this old. */
export const DAYS_AN_INPUT_IS_REUSED = 1;

/** A job can be resumed for `retention` days. Its files last until such a run must have ended. */
export function daysKept(retention: number): number {
  return retention + DAYS_AN_INPUT_IS_REUSED + DAYS_IN_QUEUE + DAYS_A_RUN;
}
