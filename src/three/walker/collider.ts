import { type Box, growBox } from '../../voxels/box.js';
import { type CollisionWorld, SKIN, forEachSolid } from '../../voxels/collision.js';

/** Whether a prop meets a box, or undefined while one that might is still loading. */
type PropTest = (box: Box) => boolean | undefined;

export interface ColliderOptions {
  meetsProp?: PropTest;
  /** A number that changes whenever a voxel or a door does. While it stays the same, a body skips its overlap test. */
  version?: () => number;
}

/** The prop test gives no distance, so the distance is found by this many steps of binary search. */
const PROP_HALVINGS = 6;

/** Moves boxes through voxels, doors and props, in the level's coordinates. */
export class Collider {
  /** Whether the last sweep was stopped by something that is not loaded yet. */
  stoppedByUnloaded = false;
  /** The default is NaN, which never equals an earlier version. */
  readonly version: () => number;
  private readonly world: CollisionWorld;
  private readonly meetsProp: PropTest;

  constructor(world: CollisionWorld, { meetsProp = () => false, version = () => NaN }: ColliderOptions = {}) {
    this.version = version;
    this.world = world;
    this.meetsProp = meetsProp;
  }

  /** What is inside a box. Touching does not count. */
  probe(box: Box): 'free' | 'solid' | 'unloaded' {
    const inside = growBox(box, -SKIN);
    const prop = this.meetsProp(inside);
    let solid = prop === true;
    let unloaded = prop === undefined;
    forEachSolid(this.world, inside, (_, loaded) => {
      solid = true;
      unloaded ||= !loaded;
    });
    return unloaded ? 'unloaded' : solid ? 'solid' : 'free';
  }

  /**
   * How much of a signed `distance` along an axis a free box can move. It tests all the space that the box passes
   * through, so nothing is too thin to stop it at any speed.
   */
  sweep(box: Box, axis: number, distance: number): number {
    this.stoppedByUnloaded = false;
    if (distance === 0) return 0;
    const sign = Math.sign(distance);
    let free = Math.abs(distance);
    forEachSolid(this.world, ahead(box, axis, distance), (solid, loaded) => {
      const gap = Math.max(0, sign > 0 ? solid.min[axis] - box.max[axis] : box.min[axis] - solid.max[axis]);
      if (gap >= free) return;
      free = gap;
      this.stoppedByUnloaded = !loaded;
    });
    return free === 0 ? 0 : this.sweepProps(box, axis, sign * free);
  }

  /** How far the tops of the solids ahead of a box are above its bottom, ascending. */
  ledges(box: Box, axis: number, distance: number): number[] {
    const heights = new Set<number>();
    forEachSolid(this.world, ahead(box, axis, distance), (solid) => heights.add(solid.max[1] - box.min[1]));
    return [...heights].sort((a, b) => a - b);
  }

  private sweepProps(box: Box, axis: number, distance: number): number {
    const met = this.meetsProp(ahead(box, axis, distance));
    if (met === false) return distance;
    this.stoppedByUnloaded = met === undefined;
    let free = 0;
    for (let halving = 0, step = distance / 2; halving < PROP_HALVINGS; halving++, step /= 2)
      if (this.meetsProp(ahead(box, axis, free + step)) === false) free += step;
    return free;
  }
}

/** The space that the leading face of a box passes through. */
function ahead(box: Box, axis: number, distance: number): Box {
  const region = growBox(box, -SKIN);
  if (distance > 0) {
    region.min[axis] = region.max[axis];
    region.max[axis] = box.max[axis] + distance;
  } else {
    region.max[axis] = region.min[axis];
    region.min[axis] = box.min[axis] + distance;
  }
  return region;
}
