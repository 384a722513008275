// Sorting columns is most of what it costs to prepare a fold. This sort passes only over the bits that vary.

let room = new Int32Array(0);
const counts = new Int32Array(1 << 11);

/** The bits of each value, changed so that they rise with it when read as unsigned. Returns those that vary. */
function writeKeys(values: Float32Array, keys: Int32Array): number {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  let inAny = 0;
  let inAll = -1;
  for (let row = 0; row < bits.length; row++) {
    const sign = bits[row] >> 31;
    // Negating keeps a negative number's trailing zeros, and makes -0 equal to 0.
    const key = (((bits[row] & 0x7fffffff) ^ sign) - sign) ^ 0x80000000;
    keys[row] = key;
    inAny |= key;
    inAll &= key;
  }
  return inAny ^ inAll;
}

function sortByDigit(keys: Int32Array, from: Int32Array, to: Int32Array, shift: number, mask: number): void {
  counts.fill(0, 0, mask + 1);
  for (let row = 0; row < from.length; row++) counts[(keys[row] >> shift) & mask]++;
  for (let digit = 0, passed = 0; digit <= mask; digit++) {
    const count = counts[digit];
    counts[digit] = passed;
    passed += count;
  }
  for (let place = 0; place < from.length; place++)
    to[counts[(keys[from[place]] >> shift) & mask]++] = from[place];
}

/** One pass orders a column of two values, whose keys differ in all the `varying` bits. Others are refused. */
function orderTwoValues(keys: Int32Array, varying: number, order: Int32Array): boolean {
  const highest = 1 << (31 - Math.clz32(varying));
  const low = keys[0] & highest ? keys[0] ^ varying : keys[0];
  let lows = 0;
  for (let row = 0; row < order.length; row++) {
    const gap = keys[row] ^ low;
    if (+(gap !== 0) & +(gap !== varying)) return false;
    lows += +(gap === 0);
  }
  for (let row = 0, passed = 0; row < order.length; row++) {
    const isHigh = +(keys[row] !== low);
    order[passed + isHigh * (lows + row - 2 * passed)] = row;
    passed += 1 - isHigh;
  }
  return true;
}

/** Writes the positions from the least value to the greatest; ties keep their order. */
export function orderFloats(values: Float32Array, order: Int32Array): void {
  const rows = values.length;
  if (room.length < 2 * rows) room = new Int32Array(2 * rows);
  const varying = writeKeys(values, room);
  if (varying !== 0 && orderTwoValues(room, varying, order.subarray(0, rows))) return;
  const lowest = 31 - Math.clz32(varying & -varying);
  const span = varying === 0 ? 0 : 32 - Math.clz32(varying) - lowest;
  const passes = Math.ceil(span / (rows < 2000 ? 8 : 11));
  const width = Math.ceil(span / passes);
  const spare = room.subarray(rows, 2 * rows);
  let [from, to] = passes % 2 === 0 ? [order, spare] : [spare, order];
  for (let row = 0; row < rows; row++) from[row] = row;
  for (let pass = 0; pass < passes; pass++) {
    const shift = lowest + pass * width;
    sortByDigit(room, from, to, shift, (1 << Math.min(width, 32 - shift)) - 1);
    [from, to] = [to, from];
  }
}

/** A sorted copy. Values that are equal as 32-bit floats are few, or truly equal, and are settled afterwards. */
export function sortedDoubles(values: Float64Array): Float64Array {
  const rough = new Float32Array(values);
  const order = new Int32Array(values.length);
  orderFloats(rough, order);
  const sorted = new Float64Array(values.length);
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    let isSorted = true;
    do {
      sorted[end] = values[order[end]];
      if (end > start && sorted[end] < sorted[end - 1]) isSorted = false;
    } while (++end < sorted.length && rough[order[end]] === rough[order[start]]);
    if (!isSorted) sorted.subarray(start, end).sort();
  }
  return sorted;
}
