import type { Vec3 } from '../../voxels/box.js';
import { CHUNK_SIZE, ChunkStore, chunkKeyAt, indexInChunk } from '../../voxels/chunk-store.js';
import { AIR, AIR_MATERIAL, type Material, createMaterial } from '../../voxels/materials.js';
import { seededRandom } from '../../voxels/random.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';

/** The model that a generator is building, and its seeded random numbers. */
export class Canvas implements VoxelModel {
  readonly voxels = new ChunkStore();
  readonly materials = [AIR_MATERIAL];
  readonly size: Readonly<Vec3>;
  readonly random: () => number;

  constructor(size: Readonly<Vec3>, seed: number) {
    this.size = size;
    this.random = seededRandom(seed);
  }

  /** Adds a material and returns its id. */
  material(name: string, color: number, options?: Partial<Material>): number {
    return this.materials.push(createMaterial(name, color, options)) - 1;
  }

  fill(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number, material: number): void {
    this.voxels.fill({ min: [x0, y0, z0], max: [x1, y1, z1] }, material);
  }

  /** Calls `paint` to fill an empty column at each x and z, with x changing fastest. */
  fillColumns(paint: (column: Uint16Array, x: number, z: number) => void): void {
    const [width, height, depth] = this.size;
    const column = new Uint16Array(height);
    for (let z = 0; z < depth; z++)
      for (let x = 0; x < width; x++) {
        paint(column.fill(AIR), x, z);
        this.storeColumn(column, x, z);
      }
  }

  private storeColumn(column: Uint16Array, x: number, z: number): void {
    let top = column.length;
    while (top > 0 && column[top - 1] === AIR) top--;
    for (let base = 0; base < top; base += CHUNK_SIZE) {
      const chunk = this.voxels.ensureChunk(chunkKeyAt(x, base, z));
      const end = Math.min(top, base + CHUNK_SIZE);
      for (let y = base, at = indexInChunk(x, 0, z); y < end; y++, at += CHUNK_SIZE) chunk[at] = column[y];
    }
  }

  /** A whole number from `low` to `high`, both included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.random() * (high - low + 1));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)];
  }
}
