import { CHUNK_VOLUME, type Chunk } from '../voxels/chunk-store.js';
import { FULL_SKY } from './light-value.js';

/** One bit for each voxel of a chunk: bit x of row `y | z << 5`. */
type BitRows = Int32Array;

export const ROWS = 1024;

const NO_BITS: BitRows = new Int32Array(ROWS);

/** Light that spreads into a missing neighbour is written here, and never read. */
const NOWHERE: BitRows = new Int32Array(ROWS);

/**
 * One chunk's part in a flood fill that moves 32 voxels an operation. The fill takes one channel at a time, from
 * the brightest level down, so the first level to reach a voxel is its final one.
 */
export class LightChunk {
  opaque = NO_BITS;
  /** The voxels that give off light, by the light that they give off. */
  readonly emitters = new Map<number, BitRows>();
  /** The chunk's light, or undefined while all of it is `FULL_SKY`. */
  light: Chunk | undefined;
  /** The six neighbours, in the order -x, +x, -y, +y, -z, +z. */
  neighbours: (LightChunk | undefined)[] = [];
  /** The voxels that are opaque, or that are already lit in the current channel. */
  readonly closed: BitRows = new Int32Array(ROWS);
  /** The flood fill's front: the voxels at the current level, which pass light on. */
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

  /**
   * Inverts a front that holds the shaded voxels, so that it holds those under open sky. A missing neighbour is all
   * sky.
   */
  openToSky(): void {
    const { front, closed, reached } = this;
    if (front.some(Boolean)) lightUnshaded(front, (this.light = new Uint16Array(CHUNK_VOLUME)));
    else front.fill(-1);
    unite(front, this.opaque, closed);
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

  /** Adds light sources to the front. An opaque source passes its level on, although it holds no light itself. */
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
    const beyond = this.neighbours.map((neighbour) => neighbour?.reach() ?? NOWHERE);
    spreadRows(this.front, this.reach(), beyond);
    this.dropFront();
  }

  dropFront(): void {
    if (this.hasFront) this.front.fill(0);
    this.hasFront = false;
  }

  private reach(): BitRows {
    this.isReached = true;
    return this.reached;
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

/** Marks the neighbours of the front's voxels. `beyond` holds the `reached` bits of the chunk on each side. */
function spreadRows(front: BitRows, reached: BitRows, beyond: BitRows[]): void {
  for (let row = 0; row < ROWS; row++) {
    const bits = front[row];
    if (bits === 0) continue;
    const y = row & 31;
    reached[row] |= (bits << 1) | (bits >>> 1);
    beyond[0][row] |= bits << 31;
    beyond[1][row] |= bits >>> 31;
    (y > 0 ? reached : beyond[2])[row - y + ((y - 1) & 31)] |= bits;
    (y < 31 ? reached : beyond[3])[row - y + ((y + 1) & 31)] |= bits;
    (row >= 32 ? reached : beyond[4])[(row - 32) & (ROWS - 1)] |= bits;
    (row < ROWS - 32 ? reached : beyond[5])[(row + 32) & (ROWS - 1)] |= bits;
  }
}

/** Gives full sky light to the voxels that are not in `shade`, and inverts `shade`. */
function lightUnshaded(shade: BitRows, light: Chunk): void {
  for (let row = 0; row < ROWS; row++) {
    shade[row] = ~shade[row];
    orInto(light, row, shade[row], FULL_SKY);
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

function unite(a: BitRows, b: BitRows, union: BitRows): void {
  for (let row = 0; row < ROWS; row++) union[row] = a[row] | b[row];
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
