import { type Box, unionBox, voxelBox } from '../../voxels/box.js';
import { CHUNK_VOLUME, type Chunk, type ChunkStore, chunkKeyAt, indexInChunk } from '../../voxels/chunk-store.js';
import { growTo } from '../../voxels/grow-to.js';
import { AIR } from '../../voxels/materials.js';
import { type Brush, type VoxelList, paint } from './brushes.js';

/** A box grows only while at least one in this many of its voxels has changed. */
const MAX_SPARSENESS = 8;

/** A chunk that needs more boxes than this gets one box around them all. */
const MAX_BOXES = 128;

/** Covers voxels with boxes that hold little else, so that scattered voxels cost no more together than apart. */
class TightBoxes {
  boxes: Box[] = [];
  private counts: number[] = [];

  add(x: number, y: number, z: number): void {
    const { boxes, counts } = this;
    const at = boxes.findLastIndex((box, i) => volumeWith(box, x, y, z) <= MAX_SPARSENESS * (counts[i] + 1));
    if (at >= 0) {
      growTo(boxes[at], x, y, z);
      counts[at]++;
    } else if (boxes.length < MAX_BOXES) {
      boxes.push(voxelBox(x, y, z));
      counts.push(1);
    } else [this.boxes, this.counts] = [[boxes.reduce(unionBox, voxelBox(x, y, z))], [CHUNK_VOLUME]];
  }
}

const volumeWith = ({ min, max }: Box, x: number, y: number, z: number): number =>
  (Math.max(max[0], x + 1) - Math.min(min[0], x)) *
  (Math.max(max[1], y + 1) - Math.min(min[1], y)) *
  (Math.max(max[2], z + 1) - Math.min(min[2], z));

export interface ChunkChange {
  /** The chunk's voxels before the change. */
  before: Chunk | undefined;
  voxels: Chunk;
  changed: TightBoxes;
  /** The voxels that stopped being occluders. */
  opened: TightBoxes;
  /** The voxels that became occluders. */
  closed: TightBoxes;
}

/** Brushes painted on copies of their chunks, so that nothing sees them before the PVS allows for them. */
export class Transaction {
  readonly chunks = new Map<number, ChunkChange>();
  /** The box around the changed voxels that are not air. */
  built?: Box;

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

  boxes(kind: 'changed' | 'opened' | 'closed'): Box[] {
    return [...this.chunks.values()].flatMap((chunk) => chunk[kind].boxes);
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
      const [changed, opened, closed] = [new TightBoxes(), new TightBoxes(), new TightBoxes()];
      chunk = { before: voxels, voxels: voxels?.slice() ?? new Uint16Array(CHUNK_VOLUME), changed, opened, closed };
      this.chunks.set(key, chunk);
    }
    chunk.voxels[index] = material;
    chunk.changed.add(x, y, z);
    if (material !== AIR) growTo((this.built ??= voxelBox(x, y, z)), x, y, z);
    if (this.occluders[old] > this.occluders[material]) chunk.opened.add(x, y, z);
    if (this.occluders[old] < this.occluders[material]) chunk.closed.add(x, y, z);
    return old;
  }
}
