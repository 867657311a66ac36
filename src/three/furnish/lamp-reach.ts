import { LRUCache } from 'lru-cache';
import type { Level } from '../../level/level.js';
import type { Light } from '../../pack/content.js';
import type { VisibleLeaves } from '../../stream/visible-leaves.js';
import { Culler } from '../../visibility/culler.js';
import { View } from '../../visibility/view.js';
import { VisibleSet } from '../../visibility/visible-set.js';
import { AXES, type Box, growBox, intersectBox, isEmptyBox, vec3 } from '../../voxels/box.js';
import { VoxelTasks } from './voxel-tasks.js';

/** A lamp of a longer range is not swept, since that would load so many chunks. It counts as reaching all in range. */
const LONGEST_SWEEP = 96;

/** A box that ends on a voxel's border would count as touching the next voxel, which may be in another room. */
const INSET = 1 / 256;

/** The sweeps of this many lamps are cached. */
const CACHED_SWEEPS = 1024;

export const rangeBox = ({ position, range }: Light): Box => ({
  min: vec3((axis) => Math.floor(position[axis] - range)),
  max: vec3((axis) => Math.ceil(position[axis] + range)),
});

const sees = (visible: Pick<VisibleLeaves, 'seesBox'>, { min, max }: Box): boolean =>
  visible.seesBox(min[0] + INSET, min[1] + INSET, min[2] + INSET, max[0] - INSET, max[1] - INSET, max[2] - INSET);

/** Peels off each side of a box while the lamp sees nothing in it. */
function tighten(box: Box, lit: VisibleSet): Box {
  const { min, max } = box;
  const isLit = (axis: number, at: number): boolean =>
    sees(lit, {
      min: vec3((other) => (other === axis ? at : min[other])),
      max: vec3((other) => (other === axis ? at + 1 : max[other])),
    });
  for (const axis of AXES) {
    while (min[axis] < max[axis] && !isLit(axis, min[axis])) min[axis]++;
    while (min[axis] < max[axis] && !isLit(axis, max[axis] - 1)) max[axis]--;
    if (min[axis] === max[axis]) break;
  }
  return box;
}

/** Finds what lamps reach, as a box in each leaf. A lamp is swept when it is first asked about. */
export class LampReach {
  private readonly reached = new LRUCache<Light, Box[]>({ max: CACHED_SWEEPS });
  private readonly sweeps: VoxelTasks<Light>;
  private readonly view = new View();
  private sweeper: { culler: Culler; lit: VisibleSet } | undefined;

  constructor(private readonly level: Level) {
    this.sweeps = new VoxelTasks(
      level,
      (lamp) => growBox(rangeBox(lamp), 1),
      (lamp) => this.sweep(lamp),
    );
  }

  /** Returns undefined until the lamp has been swept, which this starts. */
  of(lamp: Light): Box[] | undefined {
    if (!this.reached.has(lamp) && lamp.range <= LONGEST_SWEEP) this.sweeps.run(lamp);
    return this.reached.get(lamp);
  }

  /** Whether a lamp may light something visible. Until it has been swept, that is anything in its range. */
  meets(lamp: Light, visible: VisibleLeaves): boolean {
    return sees(visible, rangeBox(lamp)) && (this.of(lamp)?.some((box) => sees(visible, box)) ?? true);
  }

  /** Returns a promise while a lamp's sweep waits for voxels. */
  pending(lamp: Light): Promise<void> | undefined {
    return this.sweeps.pending(lamp);
  }

  invalidate(lamp: Light): void {
    this.reached.delete(lamp);
  }

  dispose(): void {
    this.sweeps.dispose();
  }

  private sweep(lamp: Light): void {
    const { grid, tree } = this.level;
    // The sweep uses no PVS, so its result does not depend on which have arrived.
    const { culler, lit } = (this.sweeper ??= {
      culler: new Culler(grid, tree, () => undefined),
      lit: new VisibleSet(tree),
    });
    const { position, range } = lamp;
    this.view.setPoint(...position, range);
    culler.cull(this.view, 'full', lit);
    const boxes = Array.from(lit.leaves.subarray(0, lit.count), (leaf) => intersectBox(tree.box(leaf), rangeBox(lamp)))
      .filter((box) => !isEmptyBox(box))
      .map((box) => tighten(box, lit))
      .filter((box) => !isEmptyBox(box));
    this.reached.set(lamp, boxes);
  }
}
