import type { LeafTree } from '../leaves/leaf-tree.js';
import type { Level } from '../level/level.js';
import { type Door, doorOccludes } from '../pack/content.js';
import { Culler } from '../visibility/culler.js';
import type { View } from '../visibility/view.js';
import { type Box, intersectBox } from '../voxels/box.js';
import { chunkBox, chunkKeysIn } from '../voxels/chunk-store.js';
import { OpacityGrid } from '../voxels/opacity-grid.js';
import type { DrawnDoors } from './drawn-doors.js';
import type { LeafGraph } from './leaf-graph.js';
import type { Opacity } from './mesh-worker.js';
import type { TileTree } from './tile-tree.js';
import type { Occluders } from './visible-leaves.js';

const MAX_CACHED_PVS = 256;

/** Returns the occluders of the level itself, with every edit, whether it is drawn yet or not. */
export function liveOccluders(level: Level): Occluders {
  return {
    tree: level.tree,
    culler: new Culler(level.grid, level.tree, (leaf) => level.peekRow(leaf)),
    seesThrough: () => false,
    get version() {
      return level.grid.version + level.visibilityVersion;
    },
  };
}

/**
 * The occluders that match the meshes on screen. They follow the level, but take an edit only when its new meshes swap
 * in, because a wall that hid a room before it was drawn would show as a hole. They have their own copy of the opacity
 * of resident cells, so that the voxels need not be loaded.
 */
export class DrawnOccluders implements Occluders {
  readonly tree: LeafTree;
  readonly culler: Occluders['culler'];
  private readonly grid: OpacityGrid;
  /** For each chunk, how many resident or loading cells lie in or beside it. */
  private readonly users = new Map<number, number>();
  private readonly filled = new Set<number>();
  /** The boxes that have been edited in the level, but not yet in the meshes. */
  private readonly undrawnEdits = new Set<Box>();
  /** The PVS of recent leaves. The level may shrink its own for a new wall that is not drawn yet. */
  private readonly pvsCache = new Map<number, Int32Array>();
  /** For each of those, the part that no shut door hides. */
  private unblocked = new WeakMap<Int32Array, Int32Array>();
  private doorChanges = 0;

  constructor(
    private readonly level: Level,
    private readonly doors: DrawnDoors,
    private readonly graph: LeafGraph,
    private readonly tiles: TileTree,
  ) {
    this.tree = level.tree;
    this.grid = new OpacityGrid(level.tree.inner);
    let heedsDoors = false;
    const culler = new Culler(this.grid, level.tree, (leaf) => {
      const pvs = this.pvsOf(leaf);
      return pvs && heedsDoors && this.undrawnEdits.size === 0 ? this.unblockedPart(leaf, pvs) : pvs;
    });
    this.culler = {
      sourceLeaves: (view) => culler.sourceLeaves(view),
      cull: (view, mode, into) => {
        heedsDoors = mode === 'full';
        culler.cull(view, mode, into);
      },
    };
  }

  get version(): number {
    return this.grid.version + this.level.visibilityVersion + this.doorChanges;
  }

  readonly seesThrough = (view: View): boolean => this.tiles.startsInCoarse(view);

  /** Whether it has the opacity of a chunk, which it keeps for as long as the chunk is retained. */
  has(key: number): boolean {
    return this.filled.has(key);
  }

  retain(keys: number[]): void {
    for (const key of keys) this.users.set(key, (this.users.get(key) ?? 0) + 1);
  }

  /** Takes the opacity of retained chunks: from `baked` if they are unedited, and otherwise from the loaded level. */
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

  /** Follows a door that has shut, begun to open, come or gone. Other doors may overlap it. */
  updateDoor(door: Door): void {
    this.unblocked = new WeakMap();
    this.doorChanges++;
    for (const key of this.keptChunksIn(door)) {
      this.grid.fill(intersectBox(door, chunkBox(key)), false);
      this.fillShutDoors(key);
    }
  }

  beginEdit(box: Box): void {
    this.undrawnEdits.add(box);
  }

  /** The meshes now show these edits. */
  endEdits(boxes: Box[]): void {
    for (const box of boxes) this.undrawnEdits.delete(box);
    for (const key of new Set(boxes.flatMap((box) => this.keptChunksIn(box)))) this.copy(key);
    this.pvsCache.clear();
    this.unblocked = new WeakMap();
  }

  private keptChunksIn(box: Box): number[] {
    return chunkKeysIn(box).filter((key) => this.has(key));
  }

  private copy(key: number): void {
    const box = chunkBox(key);
    this.grid.copyChunk(key, this.level.grid);
    // The level's grid holds the doors that it has closed, and some of those may still be moving on screen.
    for (const door of this.level.doorsIn(box))
      if (!this.level.isDoorOpen(door.name) && this.doors.opennessOf(door) > 0)
        this.grid.fill(intersectBox(door, box), false);
    for (const edit of this.undrawnEdits) this.grid.fill(intersectBox(edit, box), false);
    this.fillShutDoors(key);
  }

  private take(key: number, rows: Int32Array | undefined): void {
    this.grid.setRows(key, rows);
    this.fillShutDoors(key);
  }

  private fillShutDoors(key: number): void {
    const box = chunkBox(key);
    for (const door of this.level.doorsIn(box))
      if (doorOccludes(door) && this.doors.opennessOf(door) === 0) this.grid.fill(intersectBox(door, box), true);
  }

  private pvsOf(leaf: number): Int32Array | undefined {
    const kept = this.pvsCache.get(leaf);
    if (kept && this.undrawnEdits.size > 0) return kept;
    const pvs = this.level.peekRow(leaf);
    if (pvs && pvs !== kept) {
      if (this.pvsCache.size === MAX_CACHED_PVS) this.pvsCache.clear();
      this.pvsCache.set(leaf, pvs);
    }
    return pvs;
  }

  private unblockedPart(leaf: number, pvs: Int32Array): Int32Array {
    let part = this.unblocked.get(pvs);
    if (part) return part;
    const lacking = new Set<number>();
    const unblocked = this.graph.unblocked([leaf], this.doors.isOpen, lacking);
    if (lacking.size > 0) return pvs;
    this.unblocked.set(pvs, (part = unblocked ? pvs.filter((other) => unblocked.has(other)) : pvs));
    return part;
  }
}
