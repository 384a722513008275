/** What a job used, as AWS bills it. */
export interface Used {
  /** The functions' running time. */
  seconds: number;
  invocations: number;
  transitions: number;
  /** S3 requests. A listing costs as much as a write, and counts as one. */
  reads: number;
  writes: number;
}

export const NOTHING_USED: Used = { seconds: 0, invocations: 0, transitions: 0, reads: 0, writes: 0 };

// List prices in us-east-1, for x86 functions and Standard workflows, before any free tier.
const A_GIGABYTE_SECOND = 0.0000166667;
const PRICES = { invocations: 0.2e-6, transitions: 0.025e-3, reads: 0.0004e-3, writes: 0.005e-3 };

export function dollarsASecond(memory: number): number {
  return (A_GIGABYTE_SECOND * memory) / 1024;
}

export function dollarsOf(used: Used, memory: number): number {
  const counted = Object.entries(PRICES).map(([part, price]) => price * used[part as keyof Used]);
  return counted.reduce((total, dollars) => total + dollars, used.seconds * dollarsASecond(memory));
}

export function totalUsed(parts: Partial<Used>[]): Used {
  const total = { ...NOTHING_USED };
  for (const part of parts)
    for (const name of Object.keys(total) as (keyof Used)[]) total[name] += part[name] ?? 0;
  return { ...total, seconds: Math.round(1000 * total.seconds) / 1000 };
}

/** As a result records it. */
export type Bill = Used & { memory: number; dollars: number };

export function billOf(used: Used, memory: number): Bill {
  return { ...used, memory, dollars: Number(dollarsOf(used, memory).toPrecision(3)) };
}

export function dollarsText(dollars: number): string {
  return `$${dollars >= 0.1 ? dollars.toFixed(2) : Number(dollars.toPrecision(2))}`;
}
