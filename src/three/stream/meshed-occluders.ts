import type { LeafTree } from '../../leaves/leaf-tree.js';
import type { Level } from '../../level/level.js';
import { Culler } from '../../visibility/culler.js';
import { type Box, boxesOverlap, intersectBox } from '../../voxels/box.js';
import { chunkBox, chunkKeysIn } from '../../voxels/chunk-store.js';
import { OpacityGrid } from '../../voxels/opacity-grid.js';
import type { Occluders } from '../sight/sight.js';
import type { Opacity } from './mesh-worker.js';

const MAX_KEPT_ROWS = 256;

/** What stops sight in the level itself, with every edit. */
export function liveOccluders(level: Level): Occluders {
  return {
    tree: level.tree,
    culler: new Culler(level.grid, level.tree, (leaf) => level.peekRow(leaf)),
    get version() {
      return level.grid.version + level.visibilityVersion;
    },
  };
}

/**
 * What stops sight in the meshes that are on screen. It follows the level, but takes an edit only when the new
 * meshes swap in: a wall that hid a room before it was drawn would be a hole. It keeps its own copy of the
 * opacity of resident clusters, so their voxels can unload.
 */
export class MeshedOccluders implements Occluders {
  readonly tree: LeafTree;
  readonly culler: Culler;
  private readonly grid: OpacityGrid;
  /** For each chunk, how many resident or loading clusters lie in or beside it. */
  private readonly users = new Map<number, number>();
  private readonly filled = new Set<number>();
  /** Edited in the level, but not yet in the meshes. */
  private readonly unseenEdits = new Set<Box>();
  /** The rows used last, which the level may tighten around a wall that is not drawn yet. */
  private readonly rows = new Map<number, Int32Array>();

  constructor(private readonly level: Level) {
    this.tree = level.tree;
    this.grid = new OpacityGrid(level.tree.inner);
    this.culler = new Culler(this.grid, level.tree, (leaf) => this.rowOf(leaf));
  }

  get version(): number {
    return this.grid.version + this.level.visibilityVersion;
  }

  /** Whether it has the opacity of a chunk, which it keeps for as long as the chunk is retained. */
  has(key: number): boolean {
    return this.filled.has(key);
  }

  retain(keys: number[]): void {
    for (const key of keys) this.users.set(key, (this.users.get(key) ?? 0) + 1);
  }

  /** Those that it lacks of some retained chunks must be loaded, or else be unedited and be in `baked`. */
  fill(keys: number[], baked?: Opacity): void {
    for (const key of keys) {
      if (this.has(key)) continue;
      this.filled.add(key);
      if (baked) this.take(key, baked.get(key));
      else this.copy(key);
    }
  }

  release(keys: number[]): void {
    for (const key of keys) {
      const users = (this.users.get(key) ?? 1) - 1;
      if (users > 0) this.users.set(key, users);
      else if (this.users.delete(key) && this.filled.delete(key)) this.grid.copyChunk(key, undefined);
    }
  }

  setDoor(name: string, open: boolean): void {
    const door = this.level.content.doors.find((one) => one.name === name);
    if (!door) return;
    for (const key of this.keptChunksIn(door)) this.grid.fill(intersectBox(door, chunkBox(key)), !open);
  }

  beginEdit(box: Box): void {
    this.unseenEdits.add(box);
  }

  /** The meshes now show these edits. */
  endEdits(boxes: Box[]): void {
    for (const box of boxes) this.unseenEdits.delete(box);
    for (const key of new Set(boxes.flatMap((box) => this.keptChunksIn(box)))) this.copy(key);
    this.rows.clear();
  }

  private keptChunksIn(box: Box): number[] {
    return chunkKeysIn(box).filter((key) => this.has(key));
  }

  private copy(key: number): void {
    this.grid.copyChunk(key, this.level.grid);
    for (const edit of this.unseenEdits) this.grid.fill(intersectBox(edit, chunkBox(key)), false);
  }

  private take(key: number, rows: Int32Array | undefined): void {
    const box = chunkBox(key);
    this.grid.setRows(key, rows);
    for (const door of this.level.collision.closedDoors())
      if (boxesOverlap(door, box)) this.grid.fill(intersectBox(door, box), true);
  }

  private rowOf(leaf: number): Int32Array | undefined {
    const kept = this.rows.get(leaf);
    if (kept && this.unseenEdits.size > 0) return kept;
    const row = this.level.peekRow(leaf);
    if (row && row !== kept) {
      if (this.rows.size === MAX_KEPT_ROWS) this.rows.clear();
      this.rows.set(leaf, row);
    }
    return row;
  }
}
