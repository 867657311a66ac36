import type { Hold } from '../level/chunk-cache.js';
import type { Level } from '../level/level.js';
import type { PieceShape } from '../mesh/piece-mesh.js';

import { type Box, boxVolume, growBox } from '../voxels/box.js';

import type { Cell } from './cell.js';
import type { DrawnOccluders } from './drawn-occluders.js';
import type { MeshedPiece } from './mesh-worker.js';
import type { MeshWorkers, Meshed } from './mesh-workers.js';
import type { MeshedCell } from './scheduler.js';
import { Tile } from './tile.js';

/** Besides its meshes, a cell costs this many bytes a voxel for its share of the `DrawnOccluders`. */
const OCCLUDER_BYTES = 0.5;

/** Where meshes go to be drawn. It is all that streaming knows of a renderer. */
export interface MeshSink {
  /** Adds pieces to a cell, in place of any with the same keys. Returns the growth in bytes. */
  put(cell: Cell, pieces: readonly MeshedPiece[]): number;
  /** Returns the mesh that a cell has in one chunk. */
  shapeOf(cell: Cell, key: number): PieceShape | undefined;
  /** Frees every piece of a cell. */
  remove(cell: Cell): void;
}

/** Takes a cell from the level, through the mesh workers, to the mesh sink and the occluders. */
export class CellLoader {
  private voxelReaders = 0;

  constructor(
    private readonly level: Level,
    private readonly workers: MeshWorkers,
    private readonly occluders: DrawnOccluders,
    private readonly meshes: MeshSink,
  ) {}

  /**
   * Usually only the workers see a cell's voxels. Until the returned function is called, the voxels in and around each
   * cell are also loaded on this thread at the moment when it becomes resident.
   */
  requireVoxels(): () => void {
    this.voxelReaders++;
    return () => {
      this.voxelReaders--;
    };
  }

  async load(cell: Cell): Promise<MeshedCell> {
    const { occluders } = this;
    const { box, chunks } = cell;
    const hold = box && this.needsVoxels(box) ? holdAround(this.level, box) : undefined;
    occluders.retain(chunks);
    const release = (): void => {
      hold?.release();
      occluders.release(chunks);
    };
    try {
      const [meshed] = await Promise.all([
        cell instanceof Tile ? this.workers.meshTile(cell) : box && this.mesh(cell, box, hold),
        hold?.ready,
      ]);
      const upload = (): number | undefined => {
        // An edit or a reader of voxels has come since the load began.
        if (box && !hold && this.needsVoxels(box)) return undefined;
        occluders.retain(chunks);
        occluders.fill(chunks, hold ? undefined : meshed?.opacity);
        return this.meshes.put(cell, meshed?.pieces ?? []) + (box ? Math.ceil(OCCLUDER_BYTES * boxVolume(box)) : 0);
      };
      return { upload, release };
    } catch (error) {
      release();
      throw error;
    }
  }

  unload(cell: Cell): void {
    this.meshes.remove(cell);
    this.occluders.release(cell.chunks);
  }

  private needsVoxels(box: Box): boolean {
    return this.voxelReaders > 0 || this.level.isEdited(growBox(box, 1));
  }

  /** Edited voxels are copied to a worker. Baked ones are decoded by the worker, which also fetches them if it can. */
  private async mesh(cell: Cell, box: Box, hold: Hold | undefined): Promise<Meshed | undefined> {
    const { level, workers } = this;
    const { fetcher } = level;
    const { chunks } = cell;
    if (hold && level.isEdited(growBox(box, 1))) {
      await hold.ready;
      return workers.meshLoaded(cell, level.chunkKeysNear(box));
    }
    const opacityOf = chunks.filter((key) => !this.occluders.has(key));
    const meshed =
      fetcher &&
      (await workers.meshBaked(
        box,
        chunks.map((key) => [key, fetcher.refOf(key)]),
        opacityOf,
      ));
    return meshed ?? workers.meshBaked(box, await level.readBlocks(growBox(box, 1)), opacityOf);
  }
}

/** Keeps loaded the voxels that meshing a box reads: the box, and one more voxel on every side. */
export const holdAround = (level: Level, box: Box): Hold => level.hold(growBox(box, 1));
