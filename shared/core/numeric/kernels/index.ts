// AssemblyScript, compiled by scripts/build-kernels.js. A `usize` is an array's address in a workspace.
export * from "./columns";
export * from "./math";
export * from "./splits/nodes";
export { bindOrders, bindSplits } from "./splits/state";
