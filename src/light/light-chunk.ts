import { CHUNK_VOLUME, type Chunk } from '../voxels/chunk-store.js';
import { FULL_SKY } from './light-value.js';

/** One bit a voxel: bit x of row `y | z << 5`. */
type BitRows = Int32Array;

export const ROWS = 1024;

const NO_BITS: BitRows = new Int32Array(ROWS);

/**
 * One chunk's part in a flood fill that moves 32 voxels an operation. The fill takes one channel at a time, from
 * the brightest level down, so the first level to reach a voxel is its final one.
 */
export class LightChunk {
  opaque = NO_BITS;
  /** The voxels that give off light, by the light that they give off. */
  readonly emitters = new Map<number, BitRows>();
  /** Absent while all of it is `FULL_SKY`. */
  light: Chunk | undefined;
  /** In the order of `SIDES`. */
  neighbours: (LightChunk | undefined)[] = [];
  /** Opaque, or lit in this channel already. */
  readonly closed: BitRows = new Int32Array(ROWS);
  /** The voxels at the current level, which pass it on. */
  readonly front: BitRows = new Int32Array(ROWS);
  hasFront = false;
  /** The voxels beside the last front. */
  private readonly reached: BitRows = new Int32Array(ROWS);
  private isReached = false;

  /** `traits` holds, for each material, its emission shifted left once, and 1 if it occludes. */
  scan(voxels: Chunk, traits: Int32Array): void {
    this.opaque = new Int32Array(ROWS);
    for (let row = 0; row < ROWS; row++)
      if (scanRow(voxels, traits, row, this.opaque) > 1) this.collectEmitters(voxels, traits, row);
  }

  /** Turns a front that holds the shade into its opposite, the voxels under open sky. A missing neighbour is all sky. */
  openToSky(): void {
    const { front, closed, reached } = this;
    if (front.some(Boolean)) this.light = new Uint16Array(CHUNK_VOLUME);
    for (let row = 0; row < ROWS; row++) {
      closed[row] = this.opaque[row] | (front[row] = ~front[row]);
      if (front[row] === -1) this.light?.fill(FULL_SKY, row << 5, (row + 1) << 5);
      else orInto(this.light!, row, front[row], FULL_SKY);
    }
    const [west, east, bottom, top, north, south] = this.neighbours;
    reached.fill((west ? 0 : 1) | (east ? 0 : 1 << 31));
    for (let row = 0; row < ROWS; row += 32) {
      if (!bottom) reached[row] = -1;
      if (!top) reached[row + 31] = -1;
    }
    if (!north) reached.fill(-1, 0, 32);
    if (!south) reached.fill(-1, ROWS - 32);
    this.hasFront = true;
  }

  /** Adds sources to the front. They pass their level on even where they are opaque, and so hold none. */
  emit(sources: BitRows, value: number): void {
    const { front } = this;
    for (let row = 0; row < ROWS; row++) {
      if (sources[row] === 0) continue;
      this.lightRow(row, sources[row] & ~this.closed[row], value);
      front[row] |= sources[row];
    }
    this.hasFront = true;
  }

  /** Lights the open voxels that the last front reached, which become the new front. */
  advance(value: number): void {
    if (!this.isReached) return;
    const { reached, closed, front } = this;
    for (let row = 0; row < ROWS; row++) {
      const fresh = reached[row] & ~closed[row];
      if (fresh === 0) continue;
      this.lightRow(row, fresh, value);
      front[row] = fresh;
      this.hasFront = true;
    }
    reached.fill(0);
    this.isReached = false;
  }

  /** Marks the six neighbours of each voxel of the front as reached, and empties the front. */
  spread(): void {
    if (!this.hasFront) return;
    const { front, reached } = this;
    for (let row = 0; row < ROWS; row++) {
      const bits = front[row];
      if (bits === 0) continue;
      reached[row] |= (bits << 1) | (bits >>> 1);
      if (bits & 1) this.reachAcross(0, row, 1 << 31);
      if (bits < 0) this.reachAcross(1, row, 1);
      if ((row & 31) > 0) reached[row - 1] |= bits;
      else this.reachAcross(2, row + 31, bits);
      if ((row & 31) < 31) reached[row + 1] |= bits;
      else this.reachAcross(3, row - 31, bits);
      if (row >= 32) reached[row - 32] |= bits;
      else this.reachAcross(4, row + 992, bits);
      if (row < 992) reached[row + 32] |= bits;
      else this.reachAcross(5, row - 992, bits);
    }
    this.isReached = true;
    this.dropFront();
  }

  dropFront(): void {
    if (this.hasFront) this.front.fill(0);
    this.hasFront = false;
  }

  private reachAcross(side: number, row: number, bits: number): void {
    const neighbour = this.neighbours[side];
    if (neighbour === undefined) return;
    neighbour.reached[row] |= bits;
    neighbour.isReached = true;
  }

  private lightRow(row: number, bits: number, value: number): void {
    const light = (this.light ??= new Uint16Array(CHUNK_VOLUME).fill(FULL_SKY));
    this.closed[row] |= bits;
    orInto(light, row, bits, value);
  }

  private collectEmitters(voxels: Chunk, traits: Int32Array, row: number): void {
    for (let x = 0; x < 32; x++) {
      const emission = traits[voxels[(row << 5) | x]] >> 1;
      if (emission === 0) continue;
      let sources = this.emitters.get(emission);
      if (!sources) this.emitters.set(emission, (sources = new Int32Array(ROWS)));
      sources[row] |= 1 << x;
    }
  }
}

/** Adds `value` to the light of the voxels of one row that have a bit set. */
function orInto(light: Chunk, row: number, bits: number, value: number): void {
  for (let rest = bits; rest !== 0;) {
    const x = 31 - Math.clz32(rest);
    light[(row << 5) | x] |= value;
    rest ^= 1 << x;
  }
}

/** Writes a row of `opaque`, and returns the union of its voxels' traits. */
function scanRow(voxels: Chunk, traits: Int32Array, row: number, opaque: BitRows): number {
  let bits = 0;
  let union = 0;
  for (let x = 0; x < 32; x++) {
    const trait = traits[voxels[(row << 5) | x]];
    bits |= (trait & 1) << x;
    union |= trait;
  }
  opaque[row] = bits;
  return union;
}
