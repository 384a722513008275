#!/usr/bin/env node
import { enableCompileCache } from "node:module";
import { setFlagsFromString } from "node:v8";

// In a job of a few seconds, a third of the CPU time went into compiling. Less inlining halves that.
setFlagsFromString("--max-inlined-bytecode-size-cumulative=200");
// By default, each thread's garbage may grow to three times what it holds.
setFlagsFromString("--heap-growing-percent=60");
// It serves only the modules that are loaded after it.
enableCompileCache();
const { program, runToTheEnd } = await import("./program.ts");
await runToTheEnd(program);
