import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const FUNCTION_PROCESS = fileURLToPath(new URL("function-process.js", import.meta.url));

/** A failed invocation, as Lambda reports it. */
export const failure = (errorType, errorMessage) => ({ failed: true, payload: { errorType, errorMessage } });

/** One function's environments: child processes that run its real bundle, one event at a time. */
export class FunctionPool {
  #idle = [];
  #all = new Set();
  #waiting = [];
  #stopped = false;

  constructor({ bundle, environment }, { size, logs }) {
    Object.assign(this, { bundle, environment, size, logs });
  }

  /** Aborting `signal` kills the environment under the invocation. */
  async invoke(event, { signal, environment } = {}) {
    while (this.#idle.length === 0 && this.#all.size >= this.size)
      await new Promise((wake) => this.#waiting.push(wake));
    if (this.#stopped) return failure("Lambda.ServiceException", "The emulator has stopped.");
    const child = this.#idle.pop() ?? this.#start();
    const kill = () => child.process.kill("SIGKILL");
    signal?.addEventListener("abort", kill);
    child.process.send({ event, environment }, () => {});
    const reply = await new Promise((resolve) => Object.assign(child, { resolve }));
    signal?.removeEventListener("abort", kill);
    if (this.#all.has(child) && !child.process.killed) this.#idle.push(child);
    this.#waiting.shift()?.();
    return reply;
  }

  stop() {
    this.#stopped = true;
    for (const child of this.#all) child.process.kill("SIGKILL");
  }

  #start() {
    const output = this.logs ? "inherit" : "ignore";
    const options = {
      env: { ...process.env, ...this.environment },
      execArgv: [],
      stdio: ["ignore", output, output, "ipc"],
    };
    const child = { process: fork(FUNCTION_PROCESS, [this.bundle], options) };
    this.#all.add(child);
    child.process.on("message", (reply) => child.resolve(reply));
    once(child.process, "exit").then(([code, signal]) => {
      this.#all.delete(child);
      this.#idle = this.#idle.filter((other) => other !== child);
      child.resolve(failure("Runtime.ExitError", `Runtime exited with error: ${signal ?? code}`));
      this.#waiting.shift()?.();
    });
    return child;
  }
}
