// Counts the history events that Step Functions would record, from the npm engine's own log.

export const HISTORY_LIMIT = 25_000;

/** A task is entered, scheduled, started, ends and is left. Any other state but a Map is entered and left. */
const EVENTS = { Task: 5, Map: 6 };
const EVENTS_A_RETRY = 3;
const EVENTS_AN_ITERATION = 2;
/** The first state of each inline Map's items. */
const ITEMS = ["Each shard", "Evaluate"];

/** The transitions of an execution and its children, and the longest history among them. */
export async function countHistory(eventLogs, definition, onPayload) {
  const histories = new Map();
  const counts = { transitions: 0, children: 0, rounds: 0 };
  for await (const { type, state, index, parentState } of eventLogs) {
    if (type === "MapIterationStarted" && parentState.name === "Each batch") counts.children++;
    if (type === "StateExited") onPayload(state.output, state.name);
    if (type !== "StateEntered" && type !== "StateRetried") continue;
    if (state.name === "Each batch") counts.rounds++;
    const execution = state.name in definition.States ? "job" : `${counts.rounds} ${index}`;
    const entered = (EVENTS[state.type] ?? 2) + (ITEMS.includes(state.name) ? EVENTS_AN_ITERATION : 0);
    histories.set(
      execution,
      (histories.get(execution) ?? 2) + (type === "StateRetried" ? EVENTS_A_RETRY : entered),
    );
    counts.transitions++;
  }
  // Starting a child is billed as a transition too.
  return {
    ...counts,
    transitions: counts.transitions + counts.children,
    longestHistory: Math.max(...histories.values()),
  };
}
