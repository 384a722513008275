// AssemblyScript, compiled by scripts/build-kernels.js. A `usize` is an array's address in a workspace.
export * from "./boosting";
export * from "./columns";
export { measureManhattan, measureRounded, measureSquared, packRows, roundRows } from "./distances";
export { addScaled, dotFloatColumns, dotFloats, sumScaledColumns } from "./floats";
export * from "./gaps";
export * from "./losses";
export * from "./math";
export * from "./neighbours";
export * from "./network";
export * from "./products";
export * from "./programs";
export * from "./splits/nodes";
export * from "./splits/partition";
export { bindIndicators, bindOrders, bindSplits, useEntropy } from "./splits/state";
export * from "./trees";
