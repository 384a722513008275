// A law's values on some rows, and by the chain rule their slopes along its weights and loose powers.
import { exp } from "../../../../core/numeric/portable-math.ts";
import { type Factor, FUNCTIONS, type LawFunction, type Product, type Sum } from "./expression.ts";
import type { LawRows } from "./rows.ts";

interface CallNode {
  call: LawFunction;
  power: number;
  sum: SumNode;
  /** Before the power. */
  values: Float64Array;
}

interface ProductNode {
  product: Product;
  /** Its weight's place among the parameters, or -1. The loose powers have the places from `firstPower` on. */
  place: number;
  firstPower: number;
  loose: Factor[];
  /** The other inputs' powers, multiplied once. */
  steady: Float64Array;
  calls: CallNode[];
  /** Before the weight. */
  values: Float64Array;
}

interface SumNode {
  products: ProductNode[];
  values: Float64Array;
  /** The slope of the law's scaled error along this sum. */
  slopes: Float64Array;
}

/** `power` is a multiple of a half. */
function multiplyByPower(output: Float64Array, values: Float64Array, power: number): void {
  const { length } = output;
  for (let left = Math.abs(power); left > 0; left--) {
    if (left < 1)
      for (let row = 0; row < length; row++)
        output[row] *= Math.sqrt(power > 0 ? values[row] : 1 / values[row]);
    else if (power > 0) for (let row = 0; row < length; row++) output[row] *= values[row];
    else for (let row = 0; row < length; row++) output[row] /= values[row];
  }
}

function applyCall({ call, sum: { values: inner }, values }: CallNode): void {
  // A loop for each, as one that calls many functions cannot be compiled well.
  const { length } = values;
  if (call === "group") values.set(inner);
  else if (call === "exp") for (let row = 0; row < length; row++) values[row] = exp(inner[row]);
  else if (call === "sin") for (let row = 0; row < length; row++) values[row] = FUNCTIONS.sin(inner[row]);
  else if (call === "cos") for (let row = 0; row < length; row++) values[row] = FUNCTIONS.cos(inner[row]);
  else if (call === "log") for (let row = 0; row < length; row++) values[row] = FUNCTIONS.log(inner[row]);
  else for (let row = 0; row < length; row++) values[row] = FUNCTIONS.tanh(inner[row]);
}

function slopeOf(call: LawFunction, inner: number, value: number): number {
  if (call === "group") return 1;
  if (call === "exp") return value;
  if (call === "sin") return FUNCTIONS.cos(inner);
  if (call === "cos") return -FUNCTIONS.sin(inner);
  return call === "log" ? 1 / inner : 1 - value * value;
}

function changesSign(values: Float64Array): boolean {
  const sign = Math.sign(values[0]);
  return values.some((value) => !(value * sign > 0));
}

/** A graph borrows its rows' buffers, so it is valid only until another is made on the same rows. */
export class LawGraph {
  /** The parameters' starting values. The outermost weights come first, since the law is linear in them. */
  readonly start: number[] = [];
  /** How many of those weights there are. */
  readonly linear: number;
  readonly slopes: Float64Array[];
  private readonly rows: LawRows;
  private readonly root: SumNode;
  private readonly nodes: ProductNode[] = [];

  constructor(sum: Sum, rows: LawRows, free: Product[]) {
    rows.reclaim();
    this.rows = rows;
    this.root = this.compile(sum);
    const place = (nodes: ProductNode[]): void => {
      for (const node of nodes)
        if (node.place < 0 && free.includes(node.product))
          node.place = this.start.push(node.product.weight * this.centreOf(node)) - 1;
    };
    place(this.root.products);
    this.linear = this.start.length;
    place(this.nodes);
    for (const node of this.nodes) {
      node.firstPower = this.start.length;
      for (const { power } of node.loose) this.start.push(power);
    }
    this.slopes = this.start.map(() => rows.borrow());
  }

  valuesAt(parameters: number[]): Float64Array {
    this.forward(this.root, parameters);
    return this.root.values;
  }

  /** Fills `slopes`, at the parameters that `valuesAt` had last. */
  differentiate(parameters: number[]): void {
    this.root.slopes.set(this.rows.scales);
    this.backward(this.root, parameters);
  }

  /** Writes the parameters into the law itself. */
  store(parameters: number[]): void {
    for (const node of this.nodes) {
      for (const [at, factor] of node.loose.entries()) factor.power = parameters[node.firstPower + at];
      if (node.place >= 0) node.product.weight = parameters[node.place] / this.centreOf(node);
    }
  }

  /** Whether a divisor that is no plain input passes through 0 among the rows, at the latest values. */
  hasPole(): boolean {
    return this.nodes.some(({ calls }) =>
      calls.some(({ power, values }) => power < 0 && changesSign(values)),
    );
  }

  private centreOf({ loose }: ProductNode): number {
    return exp(
      loose.reduce((sum, { input, power }) => sum + power * this.rows.logOf(input as number).centre, 0),
    );
  }

  private compile(sum: Sum): SumNode {
    const { rows } = this;
    const products = sum.map((product) => {
      const node: ProductNode = {
        product,
        place: -1,
        firstPower: 0,
        loose: [],
        steady: rows.borrow().fill(1),
        calls: [],
        values: rows.borrow(),
      };
      this.nodes.push(node);
      for (const factor of product.factors) {
        const { call, power } = factor;
        if (call)
          node.calls.push({ call, power, sum: this.compile(factor.sum as Sum), values: rows.borrow() });
        else if (factor.isLoose) node.loose.push(factor);
        else multiplyByPower(node.steady, rows.column(factor.input as number), power);
      }
      return node;
    });
    return { products, values: rows.borrow(), slopes: rows.borrow() };
  }

  private forward({ products, values: output }: SumNode, parameters: number[]): void {
    const { length } = output.fill(0);
    for (const node of products) {
      const { values, steady, loose } = node;
      if (loose.length === 0) values.set(steady);
      else {
        values.fill(0);
        for (let at = 0; at < loose.length; at++) {
          const power = parameters[node.firstPower + at];
          const { centred } = this.rows.logOf(loose[at].input as number);
          for (let row = 0; row < length; row++) values[row] += power * centred[row];
        }
        for (let row = 0; row < length; row++) values[row] = steady[row] * exp(values[row]);
      }
      for (const call of node.calls) {
        this.forward(call.sum, parameters);
        applyCall(call);
        multiplyByPower(values, call.values, call.power);
      }
      const weight = node.place < 0 ? node.product.weight : parameters[node.place];
      for (let row = 0; row < length; row++) output[row] += weight * values[row];
    }
  }

  private backward({ products, slopes }: SumNode, parameters: number[]): void {
    const { length } = slopes;
    for (const { product, place, firstPower, loose, calls, values } of products) {
      const weight = place < 0 ? product.weight : parameters[place];
      const along = place < 0 ? values : this.slopes[place];
      for (let row = 0; row < length; row++) along[row] = slopes[row] * values[row];
      for (let at = 0; at < loose.length; at++) {
        const own = this.slopes[firstPower + at];
        const { centred } = this.rows.logOf(loose[at].input as number);
        for (let row = 0; row < length; row++) own[row] = weight * along[row] * centred[row];
      }
      for (const { call, power, sum, values: base } of calls) {
        for (let row = 0; row < length; row++)
          sum.slopes[row] =
            (weight * power * along[row] * slopeOf(call, sum.values[row], base[row])) / base[row] || 0;
        this.backward(sum, parameters);
      }
    }
  }
}
