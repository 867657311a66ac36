import { type Camera, Matrix4, type Object3D } from 'three';
import { type LeafTree, boxAt } from '../../leaves/leaf-tree.js';
import type { Culler, CullingMode } from '../../visibility/culler.js';
import { View } from '../../visibility/view.js';
import { VisibleSet } from '../../visibility/visible-set.js';
import type { Box } from '../../voxels/box.js';
import type { Seen } from '../world-part.js';
import { Lens, updateCamera } from './lens.js';

/** What stops sight. */
export interface Occluders {
  readonly tree: LeafTree;
  readonly culler: Culler;
  /** Grows whenever `culler` may give another answer for the same view. */
  readonly version: number;
}

export const ALL_SIDES = 63;

const clipFromLevel = new Matrix4();
const cameraLens = new Lens();

/** What a camera or a light sees of a level: the union over its eyes. It redoes nothing while nothing moves. */
export class Sight implements Seen {
  leaves = new Int32Array(64);
  count = 0;
  version = 0;
  mode: CullingMode = 'off';
  /** One for each eye. */
  readonly views: View[] = [new View()];
  private readonly sets: VisibleSet[];
  /** Around the leaves. */
  private readonly bounds = new Int32Array(6);
  private readonly lens = new Lens();
  private occludersVersion = -1;

  /** `placement` is where the level stands in the scene. */
  constructor(
    readonly occluders: Occluders,
    private readonly placement: Object3D,
    private readonly settings: { viewDistance: number },
  ) {
    this.sets = [new VisibleSet(occluders.tree)];
  }

  get eye(): Float64Array {
    return this.views[0].eye;
  }

  /** Whether the near plane cuts a wall, so that everything in the frustum is in sight. */
  get insideWall(): boolean {
    return this.sets.some(isInsideWall);
  }

  get usesPvs(): boolean {
    return this.mode === 'pvs' || this.mode === 'full';
  }

  look(camera: Camera, mode: CullingMode): this {
    return this.lookThrough(cameraLens.setFromCamera(updateCamera(camera)), mode, this.settings.viewDistance);
  }

  lookLike({ lens, mode, views }: Sight): this {
    return this.lookThrough(lens, mode, views[0].range);
  }

  lookThrough(lens: Lens, mode: CullingMode, viewDistance: number): this {
    const { views, sets, occluders } = this;
    this.lens.copy(lens);
    let leavesChanged = lens.count !== views.length;
    const moved = this.aim(lens, viewDistance) || leavesChanged || mode !== this.mode;
    this.mode = mode;
    if (!moved && !(this.usesPvs && this.occludersVersion !== occluders.version)) return this;
    this.occludersVersion = occluders.version;
    this.version++;
    // Without culling, every view has the same leaves.
    if (mode === 'off' && this.count > 0 && sets.every(isUnculled)) return this;
    for (let eye = 0; eye < views.length; eye++) {
      const before = sets[eye].version;
      occluders.culler.cull(views[eye], mode, sets[eye]);
      leavesChanged ||= sets[eye].version !== before;
    }
    if (leavesChanged) this.collectLeaves();
    return this;
  }

  has(leaf: number): boolean {
    return this.firstToSee(leaf) >= 0;
  }

  seesBox(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): boolean {
    const { sets } = this;
    for (let eye = 0; eye < sets.length; eye++) if (sets[eye].seesBox(x0, y0, z0, x1, y1, z1)) return true;
    return false;
  }

  /** A quick first test: whether the leaves in sight reach into an interval on one axis, or nearly. */
  spans(axis: number, low: number, high: number): boolean {
    return low < this.bounds[axis + 3] + 1 && high > this.bounds[axis] - 1;
  }

  sees({ min, max }: Box): boolean {
    return this.seesBox(min[0], min[1], min[2], max[0], max[1], max[2]);
  }

  /** Bit `s` is set if a face in the box with the normal of `SIDES[s]` can face an eye. */
  facingSides({ min, max }: Box): number {
    const { views } = this;
    let sides = 0;
    for (let eye = 0; eye < views.length; eye++)
      sides |= views[eye].facingSides(min[0], min[1], min[2], max[0], max[1], max[2]);
    return sides;
  }

  /** The leaves whose PVS rows narrow this sight. */
  sourceLeaves(): number[] {
    return this.views.flatMap((view) => this.occluders.culler.sourceLeaves(view));
  }

  private aim(lens: Lens, viewDistance: number): boolean {
    const { views, sets } = this;
    let moved = false;
    for (let eye = 0; eye < lens.count; eye++) {
      views[eye] ??= new View();
      sets[eye] ??= new VisibleSet(this.occluders.tree);
      clipFromLevel.multiplyMatrices(lens.matrices[eye], this.placement.matrixWorld);
      if (views[eye].setMatrix(clipFromLevel.elements, lens.zeroToOne, lens.reversedDepth, viewDistance)) moved = true;
    }
    views.length = sets.length = lens.count;
    return moved;
  }

  private firstToSee(leaf: number): number {
    for (let eye = 0; eye < this.sets.length; eye++) if (this.sets[eye].has(leaf)) return eye;
    return -1;
  }

  /** In ascending order, so that what is drawn, and so every tie in depth, does not depend on the culling mode. */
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
    this.measure();
  }

  private measure(): void {
    const { bounds, leaves, count } = this;
    bounds.fill(2 ** 30, 0, 3).fill(-(2 ** 30), 3);
    for (let at = 0; at < count; at++) {
      const boxes = this.occluders.tree.boxesOf(leaves[at]);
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
