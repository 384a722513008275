export { EvoprepFleet, type EvoprepFleetProps } from "./fleet.ts";
