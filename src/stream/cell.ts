import { type Box, boxVolume, growBox, intersectBox } from '../voxels/box.js';
import { chunkBox, chunkKeysIn } from '../voxels/chunk-store.js';

/** This many voxels count as one load, which is the unit of `loadsPerFrame`. */
const LOAD_VOLUME = 16_384;

export const loadCost = (box: Box): number => Math.ceil(boxVolume(box) / LOAD_VOLUME);

/**
 * ```
 * unloaded ─▶ loading ─▶ meshed ─▶ resident ─▶ unloaded
 *                └─▶ failed ─▶ loading, after a wait
 * ```
 *
 * A `loading` cell is being fetched and meshed by a worker. A `meshed` one waits for its turn to be uploaded.
 */
export type CellState = 'unloaded' | 'loading' | 'meshed' | 'resident' | 'failed';

/** The unit of streaming: a whole leaf, or one part of a large leaf. Only the `Scheduler` writes its fields. */
export class Cell {
  state: CellState = 'unloaded';
  /** The memory that it takes. It is kept after unloading, so that a plan knows what will fit. */
  bytes = 0;
  /** The last time that it was in view or in the working set. */
  wantedAt = 0;
  /** Counts its uploads, so that a mesh made for an earlier one can be recognised. */
  uploads = 0;
  /** After a failure: the milliseconds to wait, and the time at which that wait ends. */
  retry: { wait: number; at: number } | undefined;
  readonly cost: number;
  private chunkKeys: number[] | undefined;

  /**
   * Each leaf has one root cell, and counts as resident while that cell is. The root of a large leaf has no `box`:
   * its other cells hold the voxels.
   */
  constructor(
    readonly leaf: number,
    readonly isRoot: boolean,
    readonly box?: Box,
  ) {
    this.cost = box ? loadCost(box) : 1;
  }

  get isResident(): boolean {
    return this.state === 'resident';
  }

  get isInFlight(): boolean {
    return this.state === 'loading' || this.state === 'meshed';
  }

  /** The keys of the chunks that meshing reads: those in the cell and beside it. */
  get chunks(): number[] {
    return (this.chunkKeys ??= this.box ? chunkKeysIn(growBox(this.box, 1)) : []);
  }

  /** Returns the part of the cell that lies in one chunk. */
  pieceBox(key: number): Box {
    return intersectBox(this.box ?? chunkBox(key), chunkBox(key));
  }
}

/** Returns the first cells of a list, up to a total cost. */
export function firstCosting(cells: readonly Cell[], limit: number): Cell[] {
  let [count, cost] = [0, 0];
  while (count < cells.length && cost < limit) cost += cells[count++].cost;
  return cells.slice(0, count);
}
