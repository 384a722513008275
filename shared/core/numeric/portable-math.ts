import { createWorkspace } from "./workspace.ts";

/** `Math`'s versions differ between Node builds and processors; these give the same bits everywhere. */
export const { exp, log, pow, sin } = createWorkspace({}).kernels;
