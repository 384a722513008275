export type { RunChoices } from "./events.ts";
export { Fleet, type JobStatus } from "./fleet.ts";
export type { FleetResult } from "./transfers.ts";
export type { Bill } from "./usage.ts";
