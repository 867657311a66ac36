import { type Box, boxSize, boxVolume, isEmptyBox, unionBox, voxelBox } from '../voxels/box.js';
import { ChunkStore, chunkKeyAt, chunkKeysIn } from '../voxels/chunk-store.js';
import { growTo } from '../voxels/grow-to.js';
import { type Material, occluderTable } from '../voxels/materials.js';
import { FULL_SKY, brighter, dimmed, emissionTable } from './light-value.js';

export interface LightWorld {
  readonly voxels: ChunkStore;
  /** The relighter writes here, and may add chunks. */
  readonly light: ChunkStore;
  readonly materials: readonly Material[];
  /** The box around the voxels that `light` was baked from. */
  readonly bounds: Box;
  /**
   * Whether the stores hold this chunk, or there is nothing to load. After false the world should fetch it. A chunk
   * whose light has changed must keep that light.
   */
  request(key: number): boolean;
}

/** An edited box, and how many of its columns are done. */
interface Edit {
  box: Box;
  done: number;
}

/** Looking down a column costs one step for this many voxels. */
const COLUMN_VOXELS_PER_STEP = 8;

/**
 * Brings light up to date after edits, a few steps at a time.
 *
 * Baked light is the one solution of: an open voxel holds the brightest of the open sky, its own emission, and its
 * neighbours' light less one. Every voxel for which that may not hold is queued, and set to what it should be. The
 * same rule makes light spread and retreat, so edits and loads can come in any order and at any time.
 */
export class Relighter {
  /** Counts the voxels that have been edited or queued. */
  work = 0;
  private readonly world: LightWorld;
  private readonly occluders: Uint8Array;
  private readonly emissions: Uint16Array;
  /** The box around every voxel that has ever been an occluder. */
  private extent: Box;
  private edits: Edit[] = [];
  /** The x, y and z of each queued voxel. This round's are read from `head` on, and new ones join the next round. */
  private round: number[] = [];
  private nextRound: number[] = [];
  private head = 0;
  private readonly queued = new ChunkStore();
  /** Queued voxels, by the chunk that they wait for. */
  private readonly waiting = new Map<number, number[]>();
  private readonly loaded = new Set<number>();
  private readonly relit = new Map<number, Box>();

  constructor(world: LightWorld) {
    this.world = world;
    this.occluders = occluderTable(world.materials);
    this.emissions = emissionTable(world.materials);
    this.extent = world.bounds;
  }

  /** Whether the light equals a fresh bake's. */
  get settled(): boolean {
    return this.edits.length === 0 && !this.hasQueued && this.waiting.size === 0;
  }

  /** Call after writing the voxels in a box. */
  changed(box: Box): void {
    if (isEmptyBox(box)) return;
    this.extent = unionBox(this.extent, box);
    this.work += boxVolume(box);
    this.edits.push({ box: structuredClone(box), done: 0 });
  }

  /** Works on about `budget` voxels. Returns where light changed, at most one box a chunk. */
  step(budget: number): Box[] {
    if (this.settled) return [];
    this.loaded.clear();
    this.resumeWaiting();
    let left = budget;
    for (const edit of this.edits) left = this.scanColumns(edit, left);
    this.edits = this.edits.filter((edit) => edit.done < columnCount(edit.box));
    for (; left > 0 && this.hasQueued; left--) this.relightNext();
    if (this.settled) this.queued.chunks.clear();
    const boxes = [...this.relit.values()];
    this.relit.clear();
    return boxes;
  }

  private get hasQueued(): boolean {
    return this.head < this.round.length || this.nextRound.length > 0;
  }

  private resumeWaiting(): void {
    for (const [key, voxels] of this.waiting) {
      if (!this.isLoaded(key)) continue;
      this.nextRound = this.nextRound.concat(voxels);
      this.waiting.delete(key);
    }
  }

  /** Returns what is left of the budget. */
  private scanColumns(edit: Edit, budget: number): number {
    const { min, max } = edit.box;
    const [low, high] = [this.extent.min[1], this.extent.max[1]];
    let left = budget;
    for (const count = columnCount(edit.box); left > 0 && edit.done < count; edit.done++) {
      const x = min[0] + (edit.done % (max[0] - min[0]));
      const z = min[2] + Math.floor(edit.done / (max[0] - min[0]));
      const keys = chunkKeysIn({ min: [x, low, z], max: [x + 1, high, z + 1] });
      // Asking for all of them lets them load together.
      if (keys.map((key) => this.isLoaded(key)).includes(false)) break;
      this.moveShade(x, z, low, high);
      for (let y = min[1]; y < max[1]; y++) this.queueAround(x, y, z);
      left -= (high - low) / COLUMN_VOXELS_PER_STEP + max[1] - min[1];
    }
    return left;
  }

  /** Gives full sky light to the voxels above and below a column's occluders, and takes it from those between them. */
  private moveShade(x: number, z: number, low: number, high: number): void {
    const { voxels, light } = this.world;
    let [bottom, top] = [low, high - 1];
    while (bottom <= top && !this.occluders[voxels.get(x, bottom, z)]) bottom++;
    while (top > bottom && !this.occluders[voxels.get(x, top, z)]) top--;
    for (let y = low; y < high; y++) {
      const old = light.get(x, y, z);
      const underSky = y < bottom || y > top;
      if (underSky !== old >= FULL_SKY) this.setLight(x, y, z, underSky ? old | FULL_SKY : old & ~FULL_SKY);
    }
  }

  private relightNext(): void {
    if (this.head === this.round.length) [this.round, this.nextRound, this.head] = [this.nextRound, [], 0];
    const x = this.round[this.head++];
    const y = this.round[this.head++];
    const z = this.round[this.head++];
    if (this.mustWait(x, y, z)) return;
    const old = this.world.light.get(x, y, z);
    const light = this.rightLight(x, y, z, old);
    if (light !== old) this.setLight(x, y, z, light);
    this.queued.set(x, y, z, 0);
  }

  private rightLight(x: number, y: number, z: number, old: number): number {
    const material = this.world.voxels.get(x, y, z);
    if (this.occluders[material]) return 0;
    const alongX = brighter(this.givenOff(x - 1, y, z), this.givenOff(x + 1, y, z));
    const alongY = brighter(this.givenOff(x, y - 1, z), this.givenOff(x, y + 1, z));
    const alongZ = brighter(this.givenOff(x, y, z - 1), this.givenOff(x, y, z + 1));
    const own = this.emissions[material] | (old >= FULL_SKY ? FULL_SKY : 0);
    return brighter(own, dimmed(brighter(alongX, brighter(alongY, alongZ))));
  }

  private givenOff(x: number, y: number, z: number): number {
    const material = this.world.voxels.get(x, y, z);
    return this.occluders[material] ? this.emissions[material] : this.world.light.get(x, y, z);
  }

  /** Sets the voxel aside if its chunk, or that of a neighbour, is not loaded. */
  private mustWait(x: number, y: number, z: number): boolean {
    const own = chunkKeyAt(x, y, z);
    for (let side = -1; side < 6; side++) {
      const sign = side & 1 ? 1 : -1;
      const axis = side >> 1;
      const key = chunkKeyAt(axis === 0 ? x + sign : x, axis === 1 ? y + sign : y, axis === 2 ? z + sign : z);
      if ((side >= 0 && key === own) || this.isLoaded(key)) continue;
      if (!this.waiting.has(key)) this.waiting.set(key, []);
      this.waiting.get(key)!.push(x, y, z);
      return true;
    }
    return false;
  }

  private isLoaded(key: number): boolean {
    if (this.loaded.has(key)) return true;
    if (!this.world.request(key)) return false;
    this.loaded.add(key);
    return true;
  }

  private setLight(x: number, y: number, z: number, light: number): void {
    this.world.light.set(x, y, z, light);
    this.queueAround(x, y, z);
    const key = chunkKeyAt(x, y, z);
    const box = this.relit.get(key);
    if (box) growTo(box, x, y, z);
    else this.relit.set(key, voxelBox(x, y, z));
  }

  private queueAround(x: number, y: number, z: number): void {
    this.queue(x, y, z);
    for (let step = -1; step <= 1; step += 2) {
      this.queue(x + step, y, z);
      this.queue(x, y + step, z);
      this.queue(x, y, z + step);
    }
  }

  private queue(x: number, y: number, z: number): void {
    if (this.queued.get(x, y, z)) return;
    this.work++;
    this.queued.set(x, y, z, 1);
    this.nextRound.push(x, y, z);
  }
}

function columnCount(box: Box): number {
  const [width, , depth] = boxSize(box);
  return width * depth;
}
