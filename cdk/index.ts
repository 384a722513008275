export { EvoprepFleet } from "./fleet.ts";
export type { EvoprepFleetProps } from "./props.ts";
