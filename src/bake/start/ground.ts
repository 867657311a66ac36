import { type Box, intersectBox, isEmptyBox } from '../../voxels/box.js';
import { type ChunkStore, chunkBox } from '../../voxels/chunk-store.js';
import { AIR, type Material } from '../../voxels/materials.js';
import { seededRandom } from '../../voxels/random.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';

/** A free voxel on top of a floor. */
export interface Spot {
  x: number;
  y: number;
  z: number;
  /** The number of free voxels up to the ceiling, or to the top of the level. */
  headroom: number;
  roofed: boolean;
}

export const COMPASS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
] as const;

/** Sampling ends at this many spots with a roof over a standing body, or else at this many columns. */
const ENOUGH_INDOORS = 120;
const MOST_COLUMNS = 400;

/** Answers where a body can stand in a model. It treats every voxel as a whole cube. */
export class Ground {
  readonly bounds: Box;
  private readonly voxels: ChunkStore;
  /** This is 1 at the id of each solid material, and of water and lava, in which nobody should start. */
  private readonly obstacles: Uint8Array;
  private readonly materials: readonly Material[];

  constructor({ voxels, materials }: VoxelModel, bounds: Box) {
    this.bounds = bounds;
    this.voxels = voxels;
    this.materials = materials;
    this.obstacles = Uint8Array.from(materials, ({ solid, shape, kind, emissive }, id) =>
      Number(id !== AIR && (solid || (!shape && (kind !== 'cutout' || emissive > 0)))),
    );
  }

  isFree(x: number, y: number, z: number): boolean {
    return this.obstacles[this.voxels.get(x, y, z)] === 0;
  }

  isSpot(x: number, y: number, z: number): boolean {
    const { solid, collisionHeight } = this.materials[this.voxels.get(x, y - 1, z)];
    return solid && !collisionHeight && this.isFree(x, y, z);
  }

  glows(x: number, y: number, z: number): boolean {
    return this.materials[this.voxels.get(x, y, z)].emissive > 0;
  }

  /** Whether a body that enters this voxel is in lava, or falls into lava or out of the level. */
  isDeadly(x: number, y: number, z: number): boolean {
    while (y >= this.bounds.min[1] && this.isFree(x, y, z)) y--;
    const { solid, emissive } = this.materials[this.voxels.get(x, y, z)];
    return y < this.bounds.min[1] || (!solid && emissive > 0);
  }

  hasSolid({ min, max }: Box): boolean {
    for (let y = Math.min(Math.ceil(max[1]), this.bounds.max[1]) - 1; y >= min[1]; y--)
      for (let z = Math.floor(min[2]); z < max[2]; z++)
        for (let x = Math.floor(min[0]); x < max[0]; x++)
          if (this.materials[this.voxels.get(x, y, z)].solid) return true;
    return false;
  }

  /** The free voxels from `y` upwards, counted no further than `most`. */
  headroom(x: number, y: number, z: number, most: number): number {
    let count = 0;
    while (count < most && this.isFree(x, y + count, z)) count++;
    return count;
  }

  /** How far a horizontal line from the middle of a voxel stays free, up to `most`. */
  clearance(x: number, y: number, z: number, dx: number, dz: number, most: number): number {
    let steps = 1;
    while (steps <= most && this.isFree(Math.round(x + steps * dx), y, Math.round(z + steps * dz))) steps++;
    return steps - 1;
  }

  /** Every spot in a fixed sample of the columns that hold voxels. */
  sampleSpots(): Spot[] {
    const random = seededRandom(1);
    const between = (low: number, high: number): number => low + Math.floor(random() * (high - low));
    const chunks = [...this.voxels.chunks.keys()]
      .toSorted((a, b) => a - b)
      .map((key) => intersectBox(chunkBox(key), this.bounds))
      .filter((box) => !isEmptyBox(box));
    const spots: Spot[] = [];
    for (let i = 0, indoors = 0; i < MOST_COLUMNS && indoors < ENOUGH_INDOORS && chunks.length > 0; i++) {
      const { min, max } = chunks[between(0, chunks.length)];
      const column = this.spotsIn(between(min[0], max[0]), between(min[2], max[2]));
      indoors += column.filter((spot) => spot.roofed && spot.headroom > 2).length;
      spots.push(...column);
    }
    return spots;
  }

  /** Every spot in one column, from the bottom up. */
  spotsIn(x: number, z: number): Spot[] {
    const spots: Spot[] = [];
    const top = this.bounds.max[1];
    for (let y = this.bounds.min[1] + 1; y <= top; y++) {
      if (!this.isSpot(x, y, z)) continue;
      const headroom = this.headroom(x, y, z, top - y);
      spots.push({ x, y, z, headroom, roofed: y + headroom < top });
      y += headroom;
    }
    return spots;
  }
}
