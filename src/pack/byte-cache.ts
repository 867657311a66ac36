/** Keeps the most recently used arrays, up to a number of bytes. */
export class ByteCache<Value extends ArrayBufferView> {
  private readonly budget: number;
  // Two generations stand in for a list in order of use, so that a hit in the young one allocates nothing.
  private young = new Map<number, Value>();
  private old = new Map<number, Value>();
  private youngBytes = 0;

  constructor(budget: number) {
    this.budget = budget;
  }

  get(key: number): Value | undefined {
    const value = this.young.get(key);
    if (value) return value;
    const survivor = this.old.get(key);
    if (survivor) this.set(key, survivor);
    return survivor;
  }

  set(key: number, value: Value): void {
    this.delete(key);
    if (this.youngBytes + value.byteLength > this.budget / 2) {
      [this.old, this.young] = [this.young, new Map()];
      this.youngBytes = 0;
    }
    this.young.set(key, value);
    this.youngBytes += value.byteLength;
  }

  delete(key: number): void {
    this.youngBytes -= this.young.get(key)?.byteLength ?? 0;
    this.young.delete(key);
    this.old.delete(key);
  }
}
