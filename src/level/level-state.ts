import type { LeafTree } from '../leaves/leaf-tree.js';
import { type Door, doorOccludes } from '../pack/content.js';
import type { Edits } from '../pack/edits-file.js';
import { type Box, intersectBox } from '../voxels/box.js';
import { chunkBox, chunkKeysIn } from '../voxels/chunk-store.js';
import type { CollisionWorld } from '../voxels/collision.js';
import { type Material, occluderTable } from '../voxels/materials.js';
import { OpacityGrid } from '../voxels/opacity-grid.js';
import { ChunkCache } from './chunk-cache.js';
import { ChunkDirectory } from './chunk-directory.js';
import { Doors } from './doors.js';
import { PvsStore } from './pvs-store.js';
import type { LevelSource } from './source/level-source.js';

const PVS_PAGE_BYTES = 8 * 2 ** 20;

/** The parts of an open level that are in memory. Queries read them, and the edit log writes them. */
export class LevelState implements CollisionWorld {
  readonly source: LevelSource;
  readonly tree: LeafTree;
  readonly materials: readonly Material[];
  readonly occluders: Uint8Array;
  readonly grid: OpacityGrid;
  readonly doors: Doors;
  readonly chunks: ChunkCache;
  readonly pvs: PvsStore;
  /** The box around the baked voxels and all that were built since. */
  bounds: Box;

  constructor(source: LevelSource, saved?: Edits) {
    const { description, tree, chunks } = source;
    this.source = source;
    this.tree = tree;
    this.materials = description.materials;
    this.occluders = occluderTable(this.materials);
    this.bounds = saved?.bounds ?? description.bounds;
    this.grid = new OpacityGrid(tree.inner);
    this.doors = new Doors(description.content.doors);
    this.chunks = new ChunkCache(source, new ChunkDirectory(chunks, saved?.chunks ?? []), (key) =>
      this.updateGrid(key),
    );
    this.pvs = new PvsStore(source, PVS_PAGE_BYTES);
    if (saved) this.pvs.replace(saved.pvs);
    for (const key of this.chunks.voxels.chunks.keys()) this.updateGrid(key);
    for (const key of this.doors.chunkKeys()) if (this.chunks.isLoaded(key)) this.updateGrid(key);
  }

  peekVoxel(x: number, y: number, z: number): number | undefined {
    return this.chunks.peekVoxel(Math.floor(x), Math.floor(y), Math.floor(z));
  }

  closedDoors(near?: Box): Iterable<Box> {
    return this.doors.closedIn(near);
  }

  /** Returns whether the door moved. */
  setDoor(name: string, open: boolean): boolean {
    const moved = this.doors.set(name, open);
    this.updateGridAt(moved);
    return moved.length > 0;
  }

  /** Returns the doors that had the name before. */
  replaceDoors(name: string, doors: readonly Door[]): readonly Door[] {
    const before = this.doors.replace(name, doors);
    this.updateGridAt([...before, ...doors]);
    return before;
  }

  private updateGridAt(doors: readonly Door[]): void {
    for (const key of new Set(doors.flatMap(chunkKeysIn))) this.updateGrid(key);
  }

  private updateGrid(key: number): void {
    this.grid.setChunk(key, this.chunks.voxels.chunks.get(key), this.occluders);
    if (!this.chunks.isLoaded(key)) return;
    const box = chunkBox(key);
    for (const door of this.doors.closedIn(box).filter(doorOccludes)) this.grid.fill(intersectBox(door, box), true);
  }
}
