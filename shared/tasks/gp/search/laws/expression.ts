// A law as a sum of products of powers. In this normal form, equal expressions are written alike.
import { exp, log, pow, sin } from "../../../../core/numeric/portable-math.ts";

const QUARTER_TURN = Math.PI / 2;

export const FUNCTIONS = {
  exp,
  log,
  sin,
  cos: (value: number): number => sin(value + QUARTER_TURN),
  tanh: (value: number): number => 1 - 2 / (exp(2 * value) + 1),
  /** Brackets. The first weight inside them is 1 or -1. */
  group: (value: number): number => value,
};

export type LawFunction = keyof typeof FUNCTIONS;

/** A power of an input, or else of a function of a sum. */
export interface Factor {
  power: number;
  input?: number;
  call?: LawFunction;
  sum?: Sum;
  /** A loose power is fitted as a real number, until it is rounded to a whole number or a half. */
  isLoose?: boolean;
}

export interface Product {
  weight: number;
  factors: Factor[];
}

export type Sum = Product[];

export function copyOf(sum: Sum): Sum {
  return sum.map(({ weight, factors }) => ({ weight, factors: copyFactors(factors) }));
}

export const copyFactors = (factors: Factor[]): Factor[] =>
  factors.map((factor) => (factor.sum ? { ...factor, sum: copyOf(factor.sum) } : { ...factor }));

/** The sum itself, and all those inside it. */
export function sumsIn(sum: Sum, found: Sum[] = []): Sum[] {
  found.push(sum);
  for (const { factors } of sum) for (const factor of factors) if (factor.sum) sumsIn(factor.sum, found);
  return found;
}

export function productsIn(sum: Sum): Product[] {
  const found: Product[] = [];
  for (const own of sumsIn(sum)) found.push(...own);
  return found;
}

export function factorsIn(sum: Sum): Factor[] {
  const found: Factor[] = [];
  for (const { factors } of productsIn(sum)) found.push(...factors);
  return found;
}

/** The products whose weights can be fitted. */
export function weightedIn(sum: Sum): Product[] {
  const leading = factorsIn(sum).flatMap((factor) => (factor.call === "group" ? (factor.sum as Sum)[0] : []));
  return productsIn(sum).filter((product) => !leading.includes(product));
}

export const lawSize = (sum: Sum): number => productsIn(sum).length + factorsIn(sum).length;

function baseKey({ input, call, sum }: Factor, withWeights: boolean): string {
  return sum ? `${call}(${keyOf(sum, withWeights)})` : `${input}`;
}

function productKey({ factors }: Product, withWeights: boolean): string {
  let key = "";
  for (const factor of factors)
    key += `${baseKey(factor, withWeights)}^${factor.power}${factor.isLoose ? "~" : " "}`;
  return key;
}

/** Equal for normal forms that are equal, or that differ only in their weights. */
export function keyOf(sum: Sum, withWeights = false): string {
  let key = "";
  for (const product of sum)
    key += `${withWeights ? product.weight : ""}+${productKey(product, withWeights)}`;
  return key;
}

export const scaled = (sum: Sum, by: number): Sum =>
  sum.map(({ weight, factors }) => ({ weight: weight * by, factors }));

/** Joins the items whose keys are equal, and sorts them by their keys without weights. */
function collected<Item>(
  items: Item[],
  key: (item: Item, withWeights: boolean) => string,
  join: (first: Item, second: Item) => Item,
): Item[] {
  if (items.length < 2) return items;
  const keyed: { item: Item; shape: string }[] = [];
  for (const item of items) {
    const shape = key(item, false);
    const twin = keyed.find((other) => other.shape === shape && key(other.item, true) === key(item, true));
    if (twin) twin.item = join(twin.item, item);
    else keyed.push({ item, shape });
  }
  return keyed.sort((a, b) => +(a.shape > b.shape) - +(a.shape < b.shape)).map(({ item }) => item);
}

/** Takes multiples of π/2 out of the phase, which may swap sine and cosine, or change the sign. */
function unpackedWave(call: "sin" | "cos", sum: Sum, power: number): Product {
  const [{ weight: phase, factors }] = sum;
  const quarters = factors.length === 0 ? Math.round(phase / QUARTER_TURN) : 0;
  const turn = (quarters + +(call === "cos")) & 3;
  const shifted = sum
    .with(0, { weight: phase - quarters * QUARTER_TURN, factors })
    .filter(({ weight }) => weight !== 0);
  const wave = unpacked(turn % 2 === 0 ? "sin" : "cos", shifted, power);
  return { ...wave, weight: wave.weight * pow(turn < 2 ? 1 : -1, power) };
}

/** One call as a product, with any sign or scale moved from its argument into the weight. */
function unpacked(call: LawFunction, sum: Sum, power: number): Product {
  const lead = sum.find(({ factors }) => factors.length > 0);
  if (!lead) return { weight: pow(FUNCTIONS[call](sum[0]?.weight ?? 0), power), factors: [] };
  if (call === "group" && sum.length === 1) {
    const factors = lead.factors.map((factor) => ({ ...factor, power: factor.power * power }));
    return { weight: pow(lead.weight, power), factors };
  }
  if (call === "log") return { weight: 1, factors: [{ call, sum, power }] };
  const first = sum[0].weight;
  const scale = call !== "group" ? Math.sign(lead.weight) : Number.isInteger(power) ? first : Math.abs(first);
  const inner =
    call === "group"
      ? sum.map(({ weight, factors }) => ({ weight: weight / scale, factors }))
      : scaled(sum, scale);
  return { weight: call === "cos" ? 1 : pow(scale, power), factors: [{ call, sum: inner, power }] };
}

function normalProduct(product: Product): Sum {
  let { weight } = product;
  const [plain, exponent]: [Factor[], Sum] = [[], []];
  for (const factor of product.factors) {
    const { call, sum, power } = factor;
    const inner = sum && call !== "exp" && normalised(sum);
    let part = { weight: 1, factors: [factor] };
    if (call && inner)
      part =
        (call === "sin" || call === "cos") && inner.length > 0
          ? unpackedWave(call, inner, power)
          : unpacked(call, inner, power);
    weight *= part.weight;
    for (const own of part.factors) {
      if (own.call === "exp") exponent.push(...scaled(own.sum as Sum, own.power));
      else plain.push(own);
    }
  }
  const inExponent = normalised(exponent);
  if (inExponent[0]?.factors.length === 0) weight *= exp((inExponent.shift() as Product).weight);
  if (inExponent.length > 0) plain.push({ call: "exp", sum: inExponent, power: 1 });
  const factors = collected(plain, baseKey, (first, second) => ({
    ...first,
    power: first.power + second.power,
  })).filter(({ power }) => power !== 0);
  const [only] = factors;
  const isBare = factors.length === 1 && only.call === "group" && only.power === 1;
  return isBare ? scaled(only.sum as Sum, weight) : [{ weight, factors }];
}

/** Folds constants, drops needless brackets, and collects like factors and like products. A constant comes first. */
export function normalised(sum: Sum): Sum {
  const products: Sum = [];
  for (const product of sum) products.push(...normalProduct(product));
  return collected(products, productKey, (first, second) => ({
    ...first,
    weight: first.weight + second.weight,
  })).filter(({ weight }) => weight !== 0);
}
