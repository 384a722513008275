import { spawnSync } from "node:child_process";

/** Each exported source's score and CPU seconds in scikit-learn, on one core. PYTHON names the interpreter. */
export function scoreInSklearn(request) {
  const { status, stdout } = spawnSync(process.env.PYTHON ?? "python3", ["test/bench/pipeline.py"], {
    input: JSON.stringify(request),
    stdio: ["pipe", "pipe", "inherit"],
    env: { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" },
  });
  if (status !== 0) throw new Error("scikit-learn could not run an exported pipeline.");
  return JSON.parse(stdout);
}
