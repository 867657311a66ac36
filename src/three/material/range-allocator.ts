/** Hands out ranges of a buffer, lowest first, and joins those that come back. */
export class RangeAllocator {
  /** The end of the highest range in use. */
  end = 0;
  /** The free ranges below `end`, ascending. No two of them touch. */
  private readonly gaps: { start: number; length: number }[] = [];

  /** The total length of the ranges in use. */
  get used(): number {
    return this.gaps.reduce((used, { length }) => used - length, this.end);
  }

  allocate(length: number): number {
    const at = this.gaps.findIndex((gap) => gap.length >= length);
    if (at < 0) {
      this.end += length;
      return this.end - length;
    }
    const gap = this.gaps[at];
    gap.start += length;
    gap.length -= length;
    if (gap.length === 0) this.gaps.splice(at, 1);
    return gap.start - length;
  }

  free(start: number, length: number): void {
    const { gaps } = this;
    let at = gaps.findLastIndex((gap) => gap.start < start) + 1;
    let end = start + length;
    if (gaps[at]?.start === end) end += gaps.splice(at, 1)[0].length;
    if (at > 0 && gaps[at - 1].start + gaps[at - 1].length === start) start = gaps.splice(--at, 1)[0].start;
    if (end === this.end) this.end = start;
    else gaps.splice(at, 0, { start, length: end - start });
  }
}
