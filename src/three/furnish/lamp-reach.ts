import type { Level } from '../../level/level.js';
import type { Light } from '../../pack/content.js';
import { Culler } from '../../visibility/culler.js';
import { View } from '../../visibility/view.js';
import { VisibleSet } from '../../visibility/visible-set.js';
import { AXES, type Box, growBox, intersectBox, isEmptyBox, vec3 } from '../../voxels/box.js';
import type { Seen } from '../world-part.js';
import { LeafIndex } from './leaf-index.js';
import { LoadedTasks } from './loaded-tasks.js';

/** A lamp of a longer range is not swept, since that would load so many chunks. It counts as reaching all in range. */
const LONGEST_SWEEP = 96;

/** A box that ends on a voxel's border would count as touching the next voxel, which may be in another room. */
const INSET = 1 / 256;

const rangeBox = ({ position, range }: Light): Box => ({
  min: vec3((axis) => Math.floor(position[axis] - range)),
  max: vec3((axis) => Math.ceil(position[axis] + range)),
});

const sees = (seen: Pick<Seen, 'seesBox'>, { min, max }: Box): boolean =>
  seen.seesBox(min[0] + INSET, min[1] + INSET, min[2] + INSET, max[0] - INSET, max[1] - INSET, max[2] - INSET);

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

/** What each point or spot light reaches: a box for each leaf, from a sweep that is kept until a door or an edit alters it. */
export class LampReach {
  private readonly index: LeafIndex;
  private readonly ranges: Box[];
  private readonly reached: (Box[] | undefined)[] = [];
  private readonly sweeps: LoadedTasks;
  private readonly view = new View();
  private sweeper: { culler: Culler; lit: VisibleSet } | undefined;

  constructor(
    private readonly level: Level,
    private readonly lamps: readonly Light[],
  ) {
    this.ranges = lamps.map(rangeBox);
    this.index = new LeafIndex(level.tree, this.ranges);
    this.sweeps = new LoadedTasks(
      level,
      (lamp) => growBox(this.ranges[lamp], 1),
      (lamp) => this.sweep(lamp),
    );
  }

  prefetch(leaf: number): void {
    for (const lamp of this.index.itemsIn(leaf)) this.reachOf(lamp);
  }

  changed(box: Box): void {
    for (const lamp of this.index.overlapping(box)) this.reached[lamp] = undefined;
  }

  /** Writes the lamps that reach something in sight, and gives their number. */
  collect(seen: Seen, into: Int32Array): number {
    const inRange = this.index.collect(seen, into);
    let count = 0;
    for (let at = 0; at < inRange; at++) if (this.reachesSight(into[at], seen)) into[count++] = into[at];
    return count;
  }

  /** Resolves once the lamps in range of what is in sight have been swept. */
  async ready(seen: Seen): Promise<void> {
    const lamps = new Int32Array(this.lamps.length);
    const inSight = lamps.subarray(0, this.collect(seen, lamps));
    await Promise.all(Array.from(inSight, (lamp) => this.sweeps.done(lamp)));
  }

  dispose(): void {
    this.sweeps.dispose();
  }

  private reachesSight(lamp: number, seen: Seen): boolean {
    const boxes = this.reachOf(lamp);
    if (!boxes) return true;
    for (const box of boxes) if (sees(seen, box)) return true;
    return false;
  }

  private reachOf(lamp: number): Box[] | undefined {
    if (!this.reached[lamp] && this.lamps[lamp].range <= LONGEST_SWEEP) this.sweeps.run(lamp);
    return this.reached[lamp];
  }

  private sweep(lamp: number): void {
    const { grid, tree } = this.level;
    // Without PVS rows, the result does not depend on which of them have arrived.
    const { culler, lit } = (this.sweeper ??= {
      culler: new Culler(grid, tree, () => undefined),
      lit: new VisibleSet(tree),
    });
    const { position, range } = this.lamps[lamp];
    this.view.setPoint(...position, range);
    culler.cull(this.view, 'full', lit);
    this.reached[lamp] = Array.from(lit.leaves.subarray(0, lit.count), (leaf) =>
      intersectBox(tree.box(leaf), this.ranges[lamp]),
    )
      .filter((box) => !isEmptyBox(box))
      .map((box) => tighten(box, lit))
      .filter((box) => !isEmptyBox(box));
  }
}
