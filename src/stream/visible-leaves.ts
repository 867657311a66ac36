import { type LeafTree, boxAt } from '../leaves/leaf-tree.js';
import type { Culler, CullingMode } from '../visibility/culler.js';
import { View } from '../visibility/view.js';
import { VisibleSet } from '../visibility/visible-set.js';
import type { Box } from '../voxels/box.js';

/** The voxels, doors and PVS that views are culled against. */
export interface Occluders {
  readonly tree: LeafTree;
  readonly culler: Pick<Culler, 'cull' | 'sourceLeaves'>;
  /** Increases whenever `culler` may give another answer for the same view. */
  readonly version: number;
  /** Whether a view may see through walls that `culler` counts on, so that only its frustum may cull. */
  readonly seesThrough: (view: View) => boolean;
}

/** The bit mask of all six sides of a voxel. */
export const ALL_SIDES = 63;

/** What one camera or light can see of a level: the union of the visible sets of its eyes. */
export class VisibleLeaves {
  /** The first `count` entries are the visible leaves, ascending. */
  leaves = new Int32Array(64);
  count = 0;
  /** Increases whenever any answer may have changed. While it stands still, nothing needs to be redone. */
  version = 0;
  mode: CullingMode = 'off';
  /** One view for each eye, in the level's coordinates. */
  views: readonly View[] = [new View()];
  /** Boxes that lie wholly above this height are not seen. */
  maxHeight = Infinity;
  readonly tree: LeafTree;
  private readonly sets: VisibleSet[];
  /** The box around the visible leaves: its low corner, then its high corner. */
  private readonly bounds = new Int32Array(6);
  private occludersVersion = -1;
  private seesThrough = false;

  constructor(readonly occluders: Occluders) {
    this.tree = occluders.tree;
    this.sets = [new VisibleSet(this.tree)];
  }

  /** The position of the first eye. */
  get eye(): Float64Array {
    return this.views[0].eye;
  }

  /** Whether a near plane cuts a wall, so that the view sees through it and no PVS applies. */
  get insideWall(): boolean {
    return this.sets.some(isInsideWall);
  }

  get usesPvs(): boolean {
    return this.mode === 'pvs' || this.mode === 'full';
  }

  /** Culls for some views. It does nothing if they have not `moved`, and the mode and the occluders are the same. */
  cull(views: readonly View[], mode: CullingMode, moved = true): this {
    const { sets, occluders } = this;
    let leavesChanged = views.length !== sets.length;
    const isStale = moved || leavesChanged || mode !== this.mode;
    this.views = views;
    this.mode = mode;
    const seesThrough = this.usesPvs && views.some(occluders.seesThrough);
    const isOccludedAlike = this.occludersVersion === occluders.version && this.seesThrough === seesThrough;
    if (!isStale && (isOccludedAlike || !this.usesPvs)) return this;
    this.seesThrough = seesThrough;
    this.occludersVersion = occluders.version;
    this.version++;
    while (sets.length < views.length) sets.push(new VisibleSet(this.tree));
    sets.length = views.length;
    // Without culling, every view has the same leaves.
    if (mode === 'off' && this.count > 0 && sets.every(isUnculled)) return this;
    for (let eye = 0; eye < views.length; eye++) {
      const before = sets[eye].version;
      occluders.culler.cull(views[eye], seesThrough ? 'frustum' : mode, sets[eye]);
      leavesChanged ||= sets[eye].version !== before;
    }
    if (leavesChanged) this.collectLeaves();
    return this;
  }

  has(leaf: number): boolean {
    return this.firstToSee(leaf) >= 0;
  }

  /** Whether any part of a box may be seen. It is always true with culling `off`. */
  seesBox(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): boolean {
    const { sets } = this;
    if (y0 > this.maxHeight) return false;
    for (let eye = 0; eye < sets.length; eye++) if (sets[eye].seesBox(x0, y0, z0, x1, y1, z1)) return true;
    return false;
  }

  /** See `VisibleSet.searchBox`. With several eyes, each search starts from the beginning. */
  searchBox(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number, from: number): number {
    if (this.sets.length > 1 || y0 > this.maxHeight) return this.seesBox(x0, y0, z0, x1, y1, z1) ? 0 : -1;
    return this.sets[0].searchBox(x0, y0, z0, x1, y1, z1, from);
  }

  sees({ min, max }: Box): boolean {
    return this.seesBox(min[0], min[1], min[2], max[0], max[1], max[2]);
  }

  /** A cheap test to run before `seesBox`: whether the visible leaves come within a voxel of an interval on one axis. */
  spans(axis: number, low: number, high: number): boolean {
    return low < this.bounds[axis + 3] + 1 && high > this.bounds[axis] - 1;
  }

  /** Bit `s` of the result is set if a face in the box, with the normal of `SIDES[s]`, can face an eye. */
  facingSides({ min, max }: Box): number {
    const { views } = this;
    let sides = 0;
    for (let eye = 0; eye < views.length; eye++)
      sides |= views[eye].facingSides(min[0], min[1], min[2], max[0], max[1], max[2]);
    return sides;
  }

  /** Returns the leaves in which the views start. Culling uses the PVS of each. */
  sourceLeaves(): number[] {
    return this.views.flatMap((view) => this.occluders.culler.sourceLeaves(view));
  }

  private firstToSee(leaf: number): number {
    for (let eye = 0; eye < this.sets.length; eye++) if (this.sets[eye].has(leaf)) return eye;
    return -1;
  }

  /** The leaves are sorted so that the draw order, and with it every tie in depth, is the same in each culling mode. */
  private collectLeaves(): void {
    const { sets } = this;
    let most = 0;
    for (const set of sets) most += set.count;
    if (most > this.leaves.length) this.leaves = new Int32Array(2 * most);
    this.count = 0;
    for (let eye = 0; eye < sets.length; eye++) {
      const { leaves, count } = sets[eye];
      for (let at = 0; at < count; at++)
        if (this.firstToSee(leaves[at]) === eye) this.leaves[this.count++] = leaves[at];
    }
    this.leaves.subarray(0, this.count).sort();
    this.measureBounds();
  }

  private measureBounds(): void {
    const { bounds, leaves, count } = this;
    bounds.fill(2 ** 30, 0, 3).fill(-(2 ** 30), 3);
    for (let at = 0; at < count; at++) {
      const boxes = this.tree.boxesOf(leaves[at]);
      const box = boxAt(leaves[at]);
      for (let axis = 0; axis < 3; axis++) {
        bounds[axis] = Math.min(bounds[axis], boxes[box + axis]);
        bounds[axis + 3] = Math.max(bounds[axis + 3], boxes[box + axis + 3]);
      }
    }
  }
}

const isInsideWall = (set: VisibleSet): boolean => set.insideWall;

const isUnculled = (set: VisibleSet): boolean => set.count > 0 && set.detail === 'nothing';
