/** A polygon with this many corners is not clipped again, which leaves it larger and so still conservative. */
const MAX_CORNERS = 14;
export const LINE_SET_NUMBERS = 2 * MAX_CORNERS + 1;

const HALF_PLANE = new Float64Array(3);

/**
 * A convex set of lines `position = offset + slope × w` in one plane, as a polygon of (offset, slope) pairs.
 * The lines through a point, or with one direction, are a polygon of two corners.
 */
export class LineSet {
  // Doubles are passed in fields and arrays, because V8 allocates those that a call takes or returns.
  /** The range of positions at the depth last given to `project`. */
  low = 0.5;
  high = 0.5;
  leastSlope = 0.5;
  greatestSlope = 0.5;
  private corners = new Float64Array(2 * MAX_CORNERS);
  private spare = new Float64Array(2 * MAX_CORNERS);
  private length = 0;
  /** The depth that `low` and `high` are for, or NaN since the lines changed. */
  private projectedAt = Number.NaN;

  get isEmpty(): boolean {
    return this.length === 0;
  }

  setSegment(offset0: number, slope0: number, offset1: number, slope1: number): void {
    const { corners } = this;
    corners[0] = offset0;
    corners[1] = slope0;
    corners[2] = offset1;
    corners[3] = slope1;
    this.setLength(4);
  }

  /** Sets `leastSlope` and `greatestSlope`. */
  measureSlopes(): void {
    const { corners, length } = this;
    this.leastSlope = this.greatestSlope = corners[1];
    for (let at = 3; at < length; at += 2) {
      this.leastSlope = Math.min(this.leastSlope, corners[at]);
      this.greatestSlope = Math.max(this.greatestSlope, corners[at]);
    }
  }

  /** All lines with slopes from 0 to 1 that meet a rectangle, which may be flat. */
  setThrough(low: number, high: number, w0: number, w1: number): void {
    const { corners } = this;
    this.setSegment(low, 0, high, 0);
    corners[4] = high - w0;
    corners[5] = 1;
    corners[6] = low - w1;
    corners[7] = 1;
    this.setLength(8);
  }

  project(w: number): void {
    if (w === this.projectedAt) return;
    this.projectedAt = w;
    const { corners, length } = this;
    let low = corners[0] + corners[1] * w;
    let high = low;
    for (let at = 2; at < length; at += 2) {
      const position = corners[at] + corners[at + 1] * w;
      if (position < low) low = position;
      else if (position > high) high = position;
    }
    this.low = low;
    this.high = high;
  }

  widthAt(w: number): number {
    this.project(w);
    return this.high - this.low;
  }

  /** Whether a line passes between `low` and `high` somewhere from `w0` to `w1`. */
  meets(low: number, high: number, w0: number, w1: number): boolean {
    const { corners, length } = this;
    let startsBelow = false;
    let endsAbove = false;
    for (let at = 0; at < length; at += 2) {
      startsBelow ||= corners[at] + corners[at + 1] * w0 <= high;
      endsAbove ||= corners[at] + corners[at + 1] * w1 >= low;
    }
    return startsBelow && endsAbove;
  }

  /** Keeps the lines that at depth `w` are above `bound` (`side` 1) or below it (`side` -1). */
  clip(w: number, bound: number, side: number): void {
    HALF_PLANE[0] = side;
    HALF_PLANE[1] = side * w;
    HALF_PLANE[2] = -side * bound;
    this.keep(HALF_PLANE, 0);
  }

  /** Keeps the lines for which `perOffset × offset + perSlope × slope + constant` is not negative. */
  keep(factors: Float64Array, from: number): void {
    const perOffset = factors[from];
    const perSlope = factors[from + 1];
    const constant = factors[from + 2];
    const { corners, spare, length } = this;
    if (length === 2 * MAX_CORNERS || length === 0) return;
    let kept = 0;
    let before = perOffset * corners[length - 2] + perSlope * corners[length - 1] + constant;
    for (let at = 0, previous = length - 2; at < length; previous = at, at += 2) {
      const here = perOffset * corners[at] + perSlope * corners[at + 1] + constant;
      // A segment has one edge, not two.
      if (before * here < 0 && (length > 4 || at > 0)) {
        const along = before / (before - here);
        spare[kept++] = corners[previous] + along * (corners[at] - corners[previous]);
        spare[kept++] = corners[previous + 1] + along * (corners[at + 1] - corners[previous + 1]);
      }
      if (here >= 0) {
        spare[kept++] = corners[at];
        spare[kept++] = corners[at + 1];
      }
      before = here;
    }
    // Rounding can make a sliver cross the bound more than twice.
    if (kept > spare.length) return;
    this.corners = spare;
    this.spare = corners;
    this.setLength(kept);
  }

  copy(other: LineSet): void {
    for (let index = 0; index < other.length; index++) this.corners[index] = other.corners[index];
    this.setLength(other.length);
  }

  /** Writes a random line of the set, as its offset and its slope. */
  sample(random: () => number, line: Float64Array, at: number): void {
    const { corners, length } = this;
    let total = 0;
    let offset = 0;
    let slope = 0;
    for (let index = 0; index < length; index += 2) {
      const root = random() + 0.01;
      const weight = root * root * root;
      total += weight;
      offset += weight * corners[index];
      slope += weight * corners[index + 1];
    }
    line[at] = offset / total;
    line[at + 1] = slope / total;
  }

  save(stack: Float64Array, at: number): void {
    const { corners, length } = this;
    stack[at] = length;
    for (let index = 0; index < length; index++) stack[at + 1 + index] = corners[index];
  }

  restore(stack: Float64Array, at: number): void {
    const { corners } = this;
    const length = stack[at] | 0;
    for (let index = 0; index < length; index++) corners[index] = stack[at + 1 + index];
    this.setLength(length);
  }

  private setLength(length: number): void {
    this.length = length;
    this.projectedAt = Number.NaN;
  }
}
