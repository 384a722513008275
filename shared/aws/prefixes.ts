// Folders of the data bucket, which keeps what it holds.

/** A table dropped here starts a job. */
export const INBOX = "inbox/";
export const RESULTS = "results/";
export const TICKETS = "tickets/";

/** Gives the options for the tables beside it in the inbox. */
export const INBOX_JOB_FILE = "job.json";
export const ERROR_FILE = "error.txt";

// Folders of the work bucket, where everything expires.

/** What clients upload. */
export const INPUTS = "inputs/";
export const JOBS = "jobs/";
/** In a job's folder: what publishing needs to know about its input files. */
export const MANIFEST_KEY = "manifest";
export const SPENDING = "spending/";
/** The dispatcher's ledger, and its queue of waiting runs. */
export const DISPATCH = "dispatch/";
