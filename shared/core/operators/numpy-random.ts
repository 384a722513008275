// NumPy's RandomState, the Mersenne Twister of Matsumoto and Nishimura (1998). With the same draws, an
// exported sampler makes the rows that the search scored, and not those of another, less lucky seed.
const WORDS = 624;
const SHIFT = 397;

export class NumpyRandom {
  private readonly state = new Uint32Array(WORDS);
  private next = 0;

  constructor(seed: number) {
    this.state[0] = seed;
    for (let at = 1; at < WORDS; at++)
      this.state[at] = Math.imul(1812433253, this.state[at - 1] ^ (this.state[at - 1] >>> 30)) + at;
  }

  /** `randint(0, count)` */
  index(count: number): number {
    if (count === 1) return 0;
    const mask = -1 >>> Math.clz32(count - 1);
    for (;;) {
      const drawn = this.word() & mask;
      if (drawn < count) return drawn;
    }
  }

  /** `uniform()` */
  uniform(): number {
    return ((this.word() >>> 5) * 0x4000000 + (this.word() >>> 6)) / 0x20000000000000;
  }

  private word(): number {
    const { state, next } = this;
    this.next = (next + 1) % WORDS;
    const joined = (state[next] & 0x80000000) | (state[this.next] & 0x7fffffff);
    let word = state[(next + SHIFT) % WORDS] ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    state[next] = word;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return word ^ (word >>> 18);
  }
}
