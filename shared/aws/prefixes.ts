// Folders of the data bucket. Working files have a bucket of their own.

/** A table dropped here starts a job. */
export const INBOX = "inbox/";
/** What clients upload. */
export const INPUTS = "inputs/";
export const RESULTS = "results/";

/** Gives the options for the tables beside it in the inbox. */
export const INBOX_JOB_FILE = "job.json";
export const ERROR_FILE = "error.txt";
