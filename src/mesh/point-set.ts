/** A set of points (never 0) by open addressing. Several times as fast as a `Set`, and makes no garbage. */
export class PointSet {
  private slots = new Int32Array(0);
  private bits = 0;

  /** Empties the set, and makes room for this many points. */
  reset(capacity: number): void {
    this.bits = 33 - Math.clz32(capacity);
    if (this.slots.length < 1 << this.bits) this.slots = new Int32Array(1 << this.bits);
    else this.slots.fill(0, 0, 1 << this.bits);
  }

  add(point: number): void {
    this.slots[this.slotOf(point)] = point;
  }

  has(point: number): boolean {
    return this.slots[this.slotOf(point)] === point;
  }

  private slotOf(point: number): number {
    const { slots, bits } = this;
    let slot = Math.imul(point, 0x9e3779b1) >>> (32 - bits);
    while (slots[slot] !== 0 && slots[slot] !== point) slot = (slot + 1) & ((1 << bits) - 1);
    return slot;
  }
}
