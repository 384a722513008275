// Random changes to a law. Fitting then finds the weights, and the powers that were set loose.
import { range } from "../../../../core/numeric/arrays.ts";
import { type Random, randomIndex } from "../../../../core/numeric/random.ts";
import { pick } from "../../../../core/programs/space.ts";
import {
  copyFactors,
  copyOf,
  type Factor,
  factorsIn,
  type LawFunction,
  normalised,
  type Product,
  productsIn,
  type Sum,
  sumsIn,
  weightedIn,
} from "./expression.ts";
import { LawGraph } from "./graph.ts";
import type { LawRows } from "./rows.ts";

/** Here and in the lists that moves pick from, a repeated value is drawn more often. */
const GROUP_POWERS = [1, 1, -1, -1, -1, -0.5, 0.5, 2, -2];
/** Loosening adds about this many absent inputs to a product at most, which bounds the parameters to fit. */
const MOST_LOOSE_INPUTS = 10;
/** The probability of each random decision below. */
const CHANCES = {
  secondMove: 0.3,
  loosening: 0.6,
  looseningUntouched: 0.4,
  groupWithoutCall: 0.75,
  wholePowerOutside: 0.7,
  unsquaredGroup: 0.7,
  commonFactor: 0.7,
  borrowingCall: 0.6,
  multiplyingWholeLaw: 0.25,
  unsquaredInputs: 0.8,
  firstInputDivides: 0.15,
  laterInputDivides: 0.5,
  roundFrequency: 0.8,
  phaseShift: 0.15,
  unitWeight: 0.3,
};

export interface Vocabulary {
  inputs: number;
  /** The inputs that are above 0 in every row. Only these can have any power. */
  positive: number[];
  functions: LawFunction[];
}

class Variation {
  readonly law: Sum;
  /** The products that a move made or changed. */
  readonly touched: Product[] = [];
  private readonly vocabulary: Vocabulary;
  private readonly rows: LawRows;
  private readonly random: Random;

  constructor(law: Sum, vocabulary: Vocabulary, rows: LawRows, random: Random) {
    this.law = copyOf(law);
    this.vocabulary = vocabulary;
    this.rows = rows;
    this.random = random;
  }

  addProduct(): void {
    const sum = this.anySum();
    const factors = this.pick([
      () => this.monomial(this.pick([0, 1, 1, 2, 2, 3])),
      () => [...copyFactors(this.pick(sum).factors), ...this.monomial(this.pick([1, 1, 2]))],
      () => [...this.monomial(this.pick([0, 0, 1, 2])), this.anyCall()],
      () => [...copyFactors(this.pick(sum).factors), ...this.monomial(this.pick([0, 1])), this.anyCall()],
    ])();
    sum.push(this.productFor(sum, factors));
  }

  multiplyByGroup(): void {
    const one: Sum = [{ weight: 1, factors: [] }];
    const factors =
      this.random() < CHANCES.groupWithoutCall
        ? this.monomial(this.pick([1, 1, 2, 2, 3]))
        : [...this.monomial(this.pick([0, 0, 1])), this.anyCall()];
    this.multiply({
      call: "group",
      sum: [...one, this.productFor(one, factors)],
      power: this.pick(GROUP_POWERS),
    });
  }

  multiplyByCall(): void {
    this.multiply(this.anyCall());
  }

  multiplyByInputs(): void {
    this.multiply(...this.monomial(this.pick([1, 1, 2])));
  }

  /** An input becomes a sum: x may become x − y. */
  widenInput(): void {
    const factor = this.pick(factorsIn(this.law).filter(({ call }) => !call));
    if (!factor) return;
    const power = this.random() < CHANCES.wholePowerOutside ? factor.power : Math.sign(factor.power);
    const sum: Sum = [{ weight: 1, factors: [{ input: factor.input, power: factor.power / power }] }];
    sum.push(this.productFor(sum, this.monomial(this.pick([0, 1, 1, 1, 2]))));
    Object.assign(factor, {
      input: undefined,
      call: "group",
      sum,
      power: this.random() < CHANCES.unsquaredGroup ? power : 2 * power,
    });
  }

  changeFactor(): void {
    const product = this.anyProduct();
    const factor = this.pick(product.factors);
    if (!factor) return;
    if (factor.call === "group") factor.power = this.pick(GROUP_POWERS);
    else if (this.random() < 0.5) factor.power += this.pick([-1, 1]);
    else if (factor.call) factor.call = this.pick(this.vocabulary.functions);
    else factor.input = randomIndex(this.random, this.vocabulary.inputs);
  }

  /** A sum, or a product, goes inside a call. */
  wrap(): void {
    const sum = this.anySum();
    const call = this.pick<LawFunction>(["group", "group", ...this.vocabulary.functions]);
    const inner = this.random() < 0.5 ? sum.splice(0) : sum.splice(randomIndex(this.random, sum.length), 1);
    const product = {
      weight: 1,
      factors: [{ call, sum: inner, power: call === "group" ? this.pick(GROUP_POWERS) : 1 }],
    };
    this.touched.push(...inner, product);
    sum.push(product);
  }

  /** Takes some factors out of every product of a sum. The law's value does not change, but later moves differ. */
  factorOut(): void {
    const product = this.anyProduct();
    const group = this.pick(product.factors.filter(({ call }) => call === "group"));
    const sum = group?.sum ?? this.law;
    const common = this.pick(sum).factors.filter(() => this.random() < CHANCES.commonFactor);
    const raised = (by: number): Factor[] =>
      copyFactors(common).map((factor) => ({ ...factor, power: by * factor.power }));
    for (const own of sum) own.factors = [...own.factors, ...raised(-1)];
    if (group) product.factors.push(...raised(group.power));
    else sum.push({ weight: 1, factors: [...raised(1), { call: "group", sum: sum.splice(0), power: 1 }] });
  }

  /** A product's brackets are multiplied out. */
  expand(): void {
    const sum = this.anySum();
    const product = this.pick(sum);
    const group = product.factors.find(({ call, power }) => call === "group" && power === 1);
    if (!group?.sum) return;
    const others = product.factors.filter((factor) => factor !== group);
    const parts = group.sum.map(({ weight, factors }) => ({
      weight: weight * product.weight,
      factors: [...factors, ...copyFactors(others)],
    }));
    sum.splice(sum.indexOf(product), 1, ...parts);
  }

  removeProduct(): void {
    const sum = this.anySum();
    if (sum.length > 1) sum.splice(randomIndex(this.random, sum.length), 1);
  }

  removeFactor(): void {
    const { factors } = this.anyProduct();
    factors.splice(randomIndex(this.random, factors.length), 1);
  }

  borrow(donor: Sum): void {
    const product = this.pick(productsIn(copyOf(donor)));
    const call = this.pick(product.factors.filter((factor) => factor.call));
    if (call && this.random() < CHANCES.borrowingCall) this.multiply(call);
    else this.law.push(this.productFor(this.law, product.factors));
  }

  private pick<Item>(items: readonly Item[]): Item {
    return pick(items, this.random);
  }

  private anySum(): Sum {
    return this.pick(sumsIn(this.law));
  }

  private anyProduct(): Product {
    const product = this.pick(this.anySum());
    this.touched.push(product);
    return product;
  }

  private multiply(...factors: Factor[]): void {
    const isWhole = this.law.length > 1 && this.random() < CHANCES.multiplyingWholeLaw;
    if (isWhole)
      this.law.push({
        weight: 1,
        factors: [{ call: "group", sum: this.law.splice(0), power: 1 }, ...factors],
      });
    else this.anyProduct().factors.push(...factors);
  }

  private monomial(count: number): Factor[] {
    const { inputs, positive } = this.vocabulary;
    const size = this.random() < CHANCES.unsquaredInputs ? 1 : 2;
    return Array.from(range(count), (at) => {
      const input = randomIndex(this.random, inputs);
      const divides =
        positive.includes(input) &&
        this.random() < (at > 0 ? CHANCES.laterInputDivides : CHANCES.firstInputDivides);
      return { input, power: divides ? -size : size };
    });
  }

  /** A random function of a monomial. Its argument is scaled to about 1, unless it is a log or has a round frequency. */
  private anyCall(): Factor {
    const call = this.pick(this.vocabulary.functions);
    if (!call) return this.monomial(1)[0];
    const isWave = call === "sin" || call === "cos";
    const product = {
      weight: 1,
      factors: this.monomial(this.pick(isWave ? [1, 1, 1, 2, 2, 3] : [1, 1, 2, 3])),
    };
    if (isWave && this.random() < CHANCES.roundFrequency)
      product.weight = this.pick([1, 1, 1, 1, 1, 2, 0.5, 2 * Math.PI]);
    else if (call !== "log") product.weight = this.pick([-1, 1]) / this.magnitudeOf([product]);
    this.touched.push(product);
    const sum = [product];
    if (isWave && this.random() < CHANCES.phaseShift)
      sum.push({ weight: this.pick([-1, 1]) * product.weight, factors: this.monomial(1) });
    return { call, sum, power: isWave ? this.pick([1, 1, 1, 1, 2, 2, -1]) : 1 };
  }

  /** A new product for a sum. Its weight is ±1, which is common in laws, or makes it half the sum's magnitude. */
  private productFor(sum: Sum, factors: Factor[]): Product {
    const product = { weight: 1, factors };
    const size =
      this.random() < CHANCES.unitWeight ? 1 : (0.5 * this.magnitudeOf(sum)) / this.magnitudeOf([product]);
    product.weight = this.pick([-1, 1]) * size;
    this.touched.push(product);
    return product;
  }

  private magnitudeOf(sum: Sum): number {
    return (
      new LawGraph(sum, this.rows, [])
        .valuesAt([])
        .reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1
    );
  }
}

type Move = Exclude<keyof Variation, "law" | "touched">;

const MOVES: Move[] = Object.entries({
  addProduct: 5,
  multiplyByGroup: 5,
  multiplyByCall: 3,
  multiplyByInputs: 2,
  widenInput: 2,
  changeFactor: 3,
  wrap: 1,
  factorOut: 1,
  expand: 1,
  removeProduct: 2,
  removeFactor: 2,
  borrow: 2,
} satisfies Record<Move, number>).flatMap(([move, share]) => Array(share).fill(move));

/** Marks the product's powers of positive inputs to be fitted. Inputs that it lacks are added with a power of 0. */
export function loosen(product: Product, { positive }: Vocabulary, random: Random): void {
  for (const input of positive) {
    const factor = product.factors.find((own) => own.input === input);
    if (factor) factor.isLoose = true;
    else if (random() < MOST_LOOSE_INPUTS / positive.length)
      product.factors.push({ input, power: 0, isLoose: true });
  }
}

const inputsKey = ({ factors }: Product): string =>
  String(factors.flatMap(({ input }) => input ?? []).sort());

export function varied([parent, donor]: Sum[], vocabulary: Vocabulary, rows: LawRows, random: Random): Sum {
  const variation = new Variation(parent, vocabulary, rows, random);
  do variation[pick(MOVES, random)](donor);
  while (random() < CHANCES.secondMove);
  const law = copyOf(normalised(variation.law));
  if (random() >= CHANCES.loosening) return law;
  // The normal form has new objects, so a touched product is known by its inputs.
  const touched = variation.touched.map(inputsKey);
  for (const product of weightedIn(law))
    if (touched.includes(inputsKey(product)) || random() < CHANCES.looseningUntouched)
      loosen(product, vocabulary, random);
  return law;
}
