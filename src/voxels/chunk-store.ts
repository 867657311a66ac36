import { type Box, type Vec3, boxSize, boxVolume, intersectBox, isEmptyBox, vec3 } from './box.js';

export const CHUNK_BITS = 5;
export const CHUNK_SIZE = 32;
export const CHUNK_VOLUME = 32_768;

/** Voxels lie within this distance of the origin on every axis, which keeps a chunk key a small integer. */
export const MAX_COORDINATE = 16_000;

/** The longest edge of a level's bounds, in voxels. */
export const MAX_EXTENT = 4096;

/** One value a voxel, at `indexInChunk`. */
export type Chunk = Uint16Array<ArrayBuffer>;

/** The key of the chunk at these chunk coordinates. */
export const chunkKey = (cx: number, cy: number, cz: number): number =>
  (cx + 512) | ((cy + 512) << 10) | ((cz + 512) << 20);

/** The key of the chunk that holds this voxel. */
export const chunkKeyAt = (x: number, y: number, z: number): number => chunkKey(x >> 5, y >> 5, z >> 5);

export const indexInChunk = (x: number, y: number, z: number): number => (x & 31) | ((y & 31) << 5) | ((z & 31) << 10);

export function chunkBox(key: number): Box {
  const min = vec3((axis) => (((key >> (10 * axis)) & 1023) - 512) * CHUNK_SIZE);
  return { min, max: vec3((axis) => min[axis] + CHUNK_SIZE) };
}

/** The keys of all chunks that a finite box overlaps, ascending. */
export function chunkKeysIn(box: Box): number[] {
  if (isEmptyBox(box)) return [];
  const [x0, y0, z0] = box.min.map((value) => Math.floor(value / CHUNK_SIZE));
  const [x1, y1, z1] = box.max.map((value) => Math.ceil(value / CHUNK_SIZE));
  const keys: number[] = [];
  for (let z = z0; z < z1; z++)
    for (let y = y0; y < y1; y++) for (let x = x0; x < x1; x++) keys.push(chunkKey(x, y, z));
  return keys;
}

/** A sparse grid of 16-bit values: material ids, or packed light. Coordinates are integers. */
export class ChunkStore {
  readonly chunks: Map<number, Chunk>;
  /** The value of every voxel in a chunk that is not stored. */
  readonly background: number;

  constructor(background = 0, chunks = new Map<number, Chunk>()) {
    this.background = background;
    this.chunks = chunks;
  }

  get(x: number, y: number, z: number): number {
    return this.chunks.get(chunkKeyAt(x, y, z))?.[indexInChunk(x, y, z)] ?? this.background;
  }

  set(x: number, y: number, z: number, value: number): void {
    const key = chunkKeyAt(x, y, z);
    if (value !== this.background || this.chunks.has(key)) this.ensureChunk(key)[indexInChunk(x, y, z)] = value;
  }

  /** The stored chunk, made on first use. */
  ensureChunk(key: number): Chunk {
    let chunk = this.chunks.get(key);
    if (!chunk) {
      chunk = new Uint16Array(CHUNK_VOLUME);
      if (this.background !== 0) chunk.fill(this.background);
      this.chunks.set(key, chunk);
    }
    return chunk;
  }

  fill(box: Box, value: number): void {
    for (const key of chunkKeysIn(box)) {
      if (value === this.background && !this.chunks.has(key)) continue;
      const chunk = this.ensureChunk(key);
      const { min, max } = intersectBox(box, chunkBox(key));
      for (let z = min[2]; z < max[2]; z++)
        for (let y = min[1]; y < max[1]; y++) {
          const start = indexInChunk(min[0], y, z);
          chunk.fill(value, start, start + max[0] - min[0]);
        }
    }
  }

  /** Calls `visit` for each stored voxel whose value has a true entry in `wanted`. */
  forEachWhere(wanted: readonly boolean[], visit: (value: number, x: number, y: number, z: number) => void): void {
    const table = Uint8Array.from(wanted, Number);
    if (!table.includes(1)) return;
    for (const [key, chunk] of this.chunks) {
      const [left, bottom, back] = chunkBox(key).min;
      for (let index = 0; index < chunk.length; index++)
        if (table[chunk[index]] === 1)
          visit(chunk[index], left + (index & 31), bottom + ((index >> 5) & 31), back + (index >> 10));
    }
  }

  /** A dense copy of a box: x fastest, then y, then z. */
  read(box: Box): Uint16Array<ArrayBuffer> {
    const values = new Uint16Array(boxVolume(box));
    if (this.background !== 0) values.fill(this.background);
    const [width, height] = boxSize(box);
    for (const key of chunkKeysIn(box)) {
      const chunk = this.chunks.get(key);
      if (!chunk) continue;
      const { min, max } = intersectBox(box, chunkBox(key));
      const length = max[0] - min[0];
      for (let z = min[2]; z < max[2]; z++)
        for (let y = min[1]; y < max[1]; y++) {
          const from = indexInChunk(min[0], y, z);
          const to = min[0] - box.min[0] + width * (y - box.min[1] + height * (z - box.min[2]));
          for (let x = 0; x < length; x++) values[to + x] = chunk[from + x];
        }
    }
    return values;
  }

  /** The number of voxels that differ from the background, and the box around them (empty where there are none). */
  measure(): { bounds: Box; count: number } {
    const min: Vec3 = [Infinity, Infinity, Infinity];
    const max: Vec3 = [-Infinity, -Infinity, -Infinity];
    const used = new Int32Array(3);
    let count = 0;
    for (const [key, chunk] of this.chunks) {
      count += measureChunk(chunk, this.background, used);
      if (used[0] === 0) continue;
      chunkBox(key).min.forEach((origin, axis) => {
        min[axis] = Math.min(min[axis], origin + 31 - Math.clz32(used[axis] & -used[axis]));
        max[axis] = Math.max(max[axis], origin + 32 - Math.clz32(used[axis]));
      });
    }
    return { bounds: count > 0 ? { min, max } : { min: [0, 0, 0], max: [0, 0, 0] }, count };
  }
}

/** Counts the voxels that differ from the background, and sets a bit in `used` for each x, y and z that has one. */
function measureChunk(chunk: Chunk, background: number, used: Int32Array): number {
  let count = 0;
  used.fill(0);
  for (let row = 0; row < 1024; row++) {
    let columns = 0;
    for (let x = 0; x < 32; x++) {
      const differs = -(chunk[(row << 5) | x] ^ background) >>> 31;
      columns |= differs << x;
      count += differs;
    }
    if (columns === 0) continue;
    used[0] |= columns;
    used[1] |= 1 << (row & 31);
    used[2] |= 1 << (row >> 5);
  }
  return count;
}
