// Lambda has one timeout for all of a function's calls. A call that can afford less is ended from another thread,
// which works even if the main thread is stuck in a loop.
import { Worker } from "node:worker_threads";

const WATCH = `
const { parentPort, workerData: deadline } = require("node:worker_threads");
let timer;
function watch() {
  clearTimeout(timer);
  const until = Number(Atomics.load(deadline, 0));
  if (until === 0) return;
  if (Date.now() >= until) process.kill(process.pid, "SIGTERM");
  else timer = setTimeout(watch, until - Date.now());
}
parentPort.on("message", watch);
`;

/** Epoch ms, or 0. It is shared, since Lambda may freeze the process before a message has arrived. */
const deadline = new BigInt64Array(new SharedArrayBuffer(BigInt64Array.BYTES_PER_ELEMENT));
let watcher: Worker | undefined;

export function startWatchdog(seconds: number): void {
  Atomics.store(deadline, 0, BigInt(Math.ceil(Date.now() + 1000 * seconds)));
  watcher ??= new Worker(WATCH, { eval: true, workerData: deadline });
  watcher.unref();
  watcher.postMessage(null);
}

export function stopWatchdog(): void {
  Atomics.store(deadline, 0, 0n);
}
