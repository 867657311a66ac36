import { type Box, boxSize, boxVolume, unionBox } from '../../voxels/box.js';
import { ChunkStore, chunkKeyAt, indexInChunk } from '../../voxels/chunk-store.js';
import { AIR, AIR_MATERIAL, MAX_MATERIALS, type Material } from '../../voxels/materials.js';
import { MAX_CELLS, badInput, checkBounds, checkLimit, claimChunk } from '../limits.js';
import { blockMaterial } from './block-material.js';
import type { BlockState } from './block-state.js';
import { needsNeighbours } from './block-shapes.js';
import { VANILLA_BLOCKS } from './vanilla.js';

const AIR_NAMES = new Set(['air', 'cave_air', 'void_air', 'structure_void']);

/** A file's block numbers. Each becomes a material on its first use, so unused entries cost nothing and are not reported. */
export class Palette {
  private readonly ids: Int32Array;
  private readonly resolve: (index: number) => number;

  constructor(build: Build, length: number, stateAt: (index: number) => BlockState | undefined) {
    this.ids = new Int32Array(length).fill(-1);
    this.resolve = (index) => {
      const state = stateAt(index);
      if (!state) throw badInput(`is damaged: it uses block number ${index}, which is not in its palette`);
      return (this.ids[index] = build.materialId(state));
    };
  }

  materialId(index: number): number {
    const id = this.ids[index];
    return id >= 0 ? id : this.resolve(index);
  }
}

/** Refuses dense boxes that are past the limits, before any of their cells is read. */
export function checkRegions(boxes: Box[]): void {
  if (boxes.length > 0) checkBounds(boxes.reduce(unionBox));
  checkLimit(
    boxes.reduce((cells, box) => cells + boxVolume(box), 0),
    MAX_CELLS,
    'cells',
  );
}

/** A Minecraft build as it is read. */
export class Build {
  readonly voxels = new ChunkStore();
  readonly materials: Material[] = [AIR_MATERIAL];
  /** By material id, a block state that gives the material. */
  readonly states: BlockState[] = [{ name: 'air', properties: {} }];
  readonly unknownBlocks = new Set<string>();
  private readonly idsByLook = new Map<string, number>();

  /** States that look the same share a material. */
  materialId(state: BlockState): number {
    if (AIR_NAMES.has(state.name)) return AIR;
    const material = blockMaterial(state);
    const { facing, hinge } = state.properties;
    const look = JSON.stringify([material, needsNeighbours(state), hinge && [facing, hinge]]);
    let id = this.idsByLook.get(look);
    if (id === undefined) {
      id = this.materials.push(material) - 1;
      checkLimit(this.materials.length, MAX_MATERIALS, 'different blocks');
      this.states.push(state);
      this.idsByLook.set(look, id);
      if (!VANILLA_BLOCKS.has(state.name)) this.unknownBlocks.add(material.name);
    }
    return id;
  }

  set(x: number, y: number, z: number, id: number): void {
    if (id !== AIR) claimChunk(this.voxels, chunkKeyAt(x, y, z))[indexInChunk(x, y, z)] = id;
  }

  /** Fills a box in the order of every dense format: x fastest, then z, then y. `readRow` writes material ids. */
  fillRows(box: Box, readRow: (row: Uint16Array) => void): void {
    if (boxVolume(box) === 0) return;
    const row = new Uint16Array(boxSize(box)[0]);
    for (let y = box.min[1]; y < box.max[1]; y++)
      for (let z = box.min[2]; z < box.max[2]; z++) {
        readRow(row);
        this.placeRow(row, box.min[0], y, z);
      }
  }

  /** Air never claims a chunk, and never erases what an earlier region placed. */
  private placeRow(row: Uint16Array, left: number, y: number, z: number): void {
    for (let at = 0; at < row.length; at++) {
      if (row[at] === AIR) continue;
      const x = left + at;
      const chunk = claimChunk(this.voxels, chunkKeyAt(x, y, z));
      const shift = indexInChunk(x, y, z) - at;
      const end = Math.min(row.length, at + 32 - (x & 31));
      for (; at < end; at++) if (row[at] !== AIR) chunk[shift + at] = row[at];
      at--;
    }
  }
}
