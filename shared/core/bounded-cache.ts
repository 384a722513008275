/** Keeps the most recently used values, up to a total size. */
export class BoundedCache {
  private readonly entries = new Map<unknown, { value: unknown; size: number }>();
  private room: number;

  constructor(room: number) {
    this.room = room;
  }

  get<Value>(key: string | object, make: () => Value, sizeOf: (value: Value) => number = () => 1): Value {
    let entry = this.entries.get(key);
    if (entry) this.entries.delete(key);
    else {
      const value = make();
      entry = { value, size: sizeOf(value) };
      this.room -= entry.size;
    }
    this.entries.set(key, entry);
    if (this.room < 0) this.evict();
    return entry.value as Value;
  }

  private evict(): void {
    for (const [key, { size }] of this.entries) {
      if (this.room >= 0) return;
      this.entries.delete(key);
      this.room += size;
    }
  }
}
