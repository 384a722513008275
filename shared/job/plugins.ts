import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import { InputError, messageOf, quote } from "../core/errors.ts";
import type { Learner } from "../core/learners/learner.ts";
import { learners } from "../core/learners/registry.ts";
import { type NamedObjective, objectives } from "../core/methods/objectives.ts";
import type { Metric } from "../core/metrics/metric.ts";
import { metrics } from "../core/metrics/registry.ts";
import { ascending } from "../core/numeric/arrays.ts";
import type { Optimizer } from "../core/optimizers/optimizer.ts";
import { optimizers } from "../core/optimizers/registry.ts";
import { digestOf, type JobCell, type PluginMark } from "./job.ts";

/** What a plug-in module exports: any of these, each by the name that options will use. */
export interface Plugin {
  optimizers?: Record<string, Optimizer>;
  learners?: Record<string, Learner>;
  metrics?: Record<string, Metric>;
  objectives?: Record<string, NamedObjective>;
}

/** A plug-in with all that it imports, as CommonJS. It comes from the user's disk or the function's own package. */
export interface PluginBundle {
  name: string;
  code: string;
}

/** Where each kind of part is registered, and the functions and other fields that it must have. */
const KINDS: Record<
  keyof Plugin,
  { registry: Record<string, unknown>; methods: string[]; fields: string[] }
> = {
  optimizers: { registry: optimizers, methods: ["start", "ask", "tell"], fields: ["parameters"] },
  learners: { registry: learners, methods: ["prepare"], fields: ["problems", "parameters"] },
  metrics: { registry: metrics, methods: ["prepare"], fields: ["problem", "higherIsBetter"] },
  objectives: { registry: objectives, methods: ["call"], fields: [] },
};

/** The plug-in that added each part, by "kind name", in the order of loading. */
const owners = new Map<string, PluginBundle & PluginMark>();

function exportsOf({ name, code }: PluginBundle): Plugin {
  const loaded = { exports: {} };
  try {
    // All but Node's own modules are in the bundle already.
    compileFunction(code, ["module", "require"], { filename: name })(loaded, createRequire(process.execPath));
  } catch (error) {
    throw new InputError(`The plug-in ${quote(name)} failed as it loaded: ${messageOf(error)}`);
  }
  return loaded.exports;
}

export function markOf({ name, code }: PluginBundle): PluginMark {
  return { name, digest: digestOf(code) };
}

/** Adds a plug-in's parts to this thread's registries. It may replace an earlier plug-in's, but never our own. */
export function registerPlugin(bundle: PluginBundle): void {
  const plugin = exportsOf(bundle);
  const about = `The plug-in ${quote(bundle.name)}`;
  const parts = Object.entries(KINDS).flatMap(([kind, rules]) =>
    Object.entries(plugin[kind as keyof Plugin] ?? {}).map(([name, part]) => ({
      kind,
      name,
      part,
      ...rules,
    })),
  );
  if (parts.length === 0)
    throw new InputError(`${about} adds nothing. Export one of ${Object.keys(KINDS).join(", ")}.`);
  for (const { kind, name, part, registry, methods, fields } of parts) {
    if (name in registry && !owners.has(`${kind} ${name}`))
      throw new InputError(`${about} names one of its ${kind} ${quote(name)}, which is taken. Rename it.`);
    const refusal = (fault: string): Error =>
      new InputError(`${about} exports ${kind}[${quote(name)}], which ${fault}.`);
    const method = methods.find((each) => typeof part?.[each] !== "function");
    if (method) throw refusal(kind === "objectives" ? "is not a function" : `has no ${method} function`);
    const field = fields.find((each) => !part[each] && !(each === "higherIsBetter" && part[each] === false));
    if (field) throw refusal(`has no ${quote(field)}`);
  }
  const owner = { ...bundle, ...markOf(bundle) };
  for (const { kind, name, part, registry } of parts) {
    registry[name] = part;
    // A replaced part moves to the end, so that threads load its new plug-in after its old one.
    owners.delete(`${kind} ${name}`);
    owners.set(`${kind} ${name}`, owner);
  }
}

export function registeredPlugins(): (PluginBundle & PluginMark)[] {
  return [...new Set(owners.values())];
}

/** The plug-ins that any setting names. Others that happen to be loaded leave a job's id alone. */
export function pluginsUsedBy(cells: JobCell[]): PluginMark[] {
  if (owners.size === 0) return [];
  const named = new Set<unknown>();
  JSON.stringify(cells, (_, value) => (typeof value === "string" ? void named.add(value) : value));
  const used = [...owners].filter(([key]) => named.has(key.slice(key.indexOf(" ") + 1)));
  return [...new Set(used.map(([, owner]) => owner))]
    .map(({ name, digest }) => ({ name, digest }))
    .sort((first, second) => ascending(first.digest, second.digest));
}

/** The first of `wanted` whose exact code is not loaded here. */
export function missingPlugin(wanted: PluginMark[]): PluginMark | undefined {
  const loaded = registeredPlugins();
  return wanted.find(({ digest }) => !loaded.some((plugin) => plugin.digest === digest));
}
