/** Working files, which expire. */
export const WORK_PREFIX = "work/";
export const RESULTS_PREFIX = "results/";
