export interface GenerationLosses {
  generation: number;
  best: number;
  /** Over the candidates that did not fail, as is `worst`. */
  mean: number;
  worst: number;
}

/** Every `stride`-th generation. The stride doubles as a search goes on, which bounds a checkpoint's size. */
export interface History {
  stride: number;
  points: GenerationLosses[];
}

const MOST_POINTS = 256;

export function recordGeneration(history: History, generation: number, losses: Float64Array): void {
  if (generation % history.stride !== 0) return;
  let [best, worst, total, count] = [Infinity, -Infinity, 0, 0];
  for (const loss of losses) {
    if (loss === Infinity) continue;
    best = Math.min(best, loss);
    worst = Math.max(worst, loss);
    total += loss;
    count++;
  }
  if (count > 0) history.points.push({ generation, best, mean: total / count, worst });
  if (history.points.length > MOST_POINTS) {
    history.stride *= 2;
    history.points = history.points.filter((point) => point.generation % history.stride === 0);
  }
}
