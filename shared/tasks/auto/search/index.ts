import type { Finding, Milestones, TaskSearch } from "../../../core/chain/task-search.ts";
import { lazily } from "../../../core/lazily.ts";
import { mean } from "../../../core/numeric/arrays.ts";
import type { Candidate } from "./candidate.ts";
import type { AutoAnswer } from "./method.ts";
import { Racing, racing } from "./method.ts";
import { type AutoSettings, rolesInOrder } from "./settings.ts";
import type { AutoStep } from "./step.ts";
import { firstStep, PARTS } from "./step.ts";

type AutoFinding = Finding<AutoSettings, AutoAnswer>;

/** A chain ends in its last step's model, so every step is given the one that was chosen. */
function findingsOf(whole: AutoFinding, { model, logTarget, parts }: Candidate): Finding[] {
  const { dataset, settings, seed } = whole;
  const fitted = lazily(() => firstStep.fit({ ...whole, answer: { logTarget } }));
  const first = { ...whole, outcomes: [], fitted, untouched: { dataset, settings, seed } };
  return [first, ...parts].map((own) => ({ ...own, settings: { ...own.settings, ...model } }));
}

/** The winning chain as ordinary findings, with what the verdict needs to say what each step added. */
function expand(whole: AutoFinding): Finding[] {
  const { settings } = whole;
  const chains = new Racing(whole).ranked(whole.outcomes);
  const [{ decisions, latest }] = chains;
  const names = ["model", "target", ...rolesInOrder(settings)];
  const milestones: Milestones = Object.fromEntries(names.map((name) => [name, undefined]));
  for (const { name, tried, kept } of decisions)
    if (tried && kept && (name !== "model" || tried.model.model !== settings.model))
      milestones[name] = findingsOf(whole, tried);
  const [first, ...parts] = findingsOf(whole, latest);
  const untouched = chains.find((chain) => chain.latest.model.model === settings.model)?.decisions[0].tried;
  const ownGain = untouched && mean(untouched.losses) - mean(latest.losses);
  return [{ ...first, milestones, ownGain }, ...parts];
}

export const search = {
  ...firstStep,
  methods: { race: racing },
  parts: PARTS,
  expand,
} as TaskSearch as TaskSearch<AutoSettings, AutoAnswer, AutoStep>;
