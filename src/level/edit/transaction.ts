import { type Box, voxelBox } from '../../voxels/box.js';
import { CHUNK_VOLUME, type Chunk, type ChunkStore, chunkKeyAt, indexInChunk } from '../../voxels/chunk-store.js';
import { growTo } from '../../voxels/grow-to.js';
import { AIR } from '../../voxels/materials.js';
import { type Brush, type VoxelList, paint } from './brushes.js';

export interface ChunkChange {
  /** The chunk's voxels after the change. */
  voxels: Chunk;
  /** The box around the voxels that changed. */
  changed: Box;
  /** The box around the voxels that stopped being occluders. */
  opened?: Box;
  /** The box around the voxels that became occluders. */
  closed?: Box;
  /** The box around the changed voxels that are not air. */
  built?: Box;
}

/** Brushes painted on copies of their chunks, so that nothing sees them before the PVS allows for them. */
export class Transaction {
  readonly chunks = new Map<number, ChunkChange>();

  constructor(
    private readonly voxels: ChunkStore,
    private readonly occluders: Uint8Array,
  ) {}

  /** Paints a brush, and returns the list that undoes it. */
  apply(brush: Brush): VoxelList {
    const undo: number[] = [];
    paint(brush, (x, y, z, material) => {
      const old = this.set(x, y, z, material);
      if (old !== material) undo.push(old, z, y, x);
    });
    // The list runs backwards, so that a voxel that was set twice ends as it began.
    return new Int32Array(undo).reverse();
  }

  boxes(kind: 'opened' | 'closed' | 'built'): Box[] {
    return [...this.chunks.values()].flatMap((chunk) => chunk[kind] ?? []);
  }

  /** Returns the material that was there. */
  private set(x: number, y: number, z: number, material: number): number {
    const key = chunkKeyAt(x, y, z);
    const index = indexInChunk(x, y, z);
    let chunk = this.chunks.get(key);
    const voxels = chunk?.voxels ?? this.voxels.chunks.get(key);
    const old = voxels ? voxels[index] : AIR;
    if (old === material) return old;
    if (!chunk) {
      chunk = { voxels: voxels?.slice() ?? new Uint16Array(CHUNK_VOLUME), changed: voxelBox(x, y, z) };
      this.chunks.set(key, chunk);
    }
    chunk.voxels[index] = material;
    growTo(chunk.changed, x, y, z);
    if (material !== AIR) growTo((chunk.built ??= voxelBox(x, y, z)), x, y, z);
    if (this.occluders[old] > this.occluders[material]) growTo((chunk.opened ??= voxelBox(x, y, z)), x, y, z);
    if (this.occluders[old] < this.occluders[material]) growTo((chunk.closed ??= voxelBox(x, y, z)), x, y, z);
    return old;
  }
}
