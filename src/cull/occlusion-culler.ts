import { EyeSweep } from '../visibility/eye-sweep.js';
import { BitGrid } from '../voxels/bit-grid.js';
import { type Box, type Vec3, voxelBox } from '../voxels/box.js';
import { VoxleafError } from '../voxels/errors.js';
import type { CullView } from './cull-view.js';
import type { Placement } from './placement.js';
import { Visibility } from './visibility.js';

/** Voxels can be set up to this far from the origin. */
const MAX_COORDINATE = 2 ** 25;
/** Even a uniform box takes memory for each cube of 32 voxels in it, so one call may touch only this many. */
const MAX_BRICKS = 2 ** 20;

/**
 * Finds what a camera can see in a voxel world of any size. It needs to know only which voxels are opaque.
 *
 * ```js
 * const culler = new OcclusionCuller();
 * culler.setVoxels({ min: [0, 0, 0], max: [16, 16, 16] }, opaque);
 * const visible = culler.cull(threeView(camera));
 * for (const chunk of chunks) chunk.mesh.visible = visible.sees(chunk.box);
 * ```
 */
export class OcclusionCuller implements Placement {
  voxelSize: number;
  origin: Readonly<Vec3>;
  private readonly opaque = new BitGrid();
  /** Marks the voxels that have been set, whether opaque or open. */
  private readonly known = new BitGrid();
  private readonly sweep = new EyeSweep(this.opaque);

  constructor({ voxelSize = 1, origin = [0, 0, 0] }: Partial<Placement> = {}) {
    this.voxelSize = voxelSize;
    this.origin = origin;
  }

  /** The bytes of memory that the voxels take. */
  get memoryBytes(): number {
    return this.opaque.bytes + this.known.bytes;
  }

  /** Sets a box from a value for each voxel, x fastest, then y, then z. Any value but 0 is opaque. The array is not kept. */
  setVoxels(box: Box, opaque: ArrayLike<number>): void {
    checkSettable(box);
    const { min, max } = box;
    const volume = (max[0] - min[0]) * (max[1] - min[1]) * (max[2] - min[2]);
    if (opaque?.length !== volume)
      throw new VoxleafError('input', `The box has ${volume} voxels, but ${opaque?.length} values were given`);
    this.opaque.write(box, opaque);
    this.known.fill(box, true);
  }

  setVoxel(x: number, y: number, z: number, opaque: boolean): void {
    this.fillBox(voxelBox(x, y, z), opaque);
  }

  /** Makes a whole box opaque or open: a door, a wall, or a chunk of sky. */
  fillBox(box: Box, opaque: boolean): void {
    checkSettable(box);
    this.opaque.fill(box, opaque);
    this.known.fill(box, true);
  }

  /** Forgets the voxels in a box, which may be infinite, and frees their memory. They count as open again. */
  unset(box: Box): void {
    checkBox(box);
    this.opaque.fill(box, false);
    this.known.fill(box, false);
  }

  /** Finds what a view sees. An earlier result that is passed as `into` is overwritten, which reuses its memory. */
  cull(view: CullView, into = new Visibility()): Visibility {
    into.begin(view, this, this.known);
    this.sweep.run(into.view, into.swept);
    return into;
  }
}

function checkBox(box: Box): void {
  for (let axis = 0; axis < 3; axis++) {
    const low = box?.min?.[axis];
    const high = box?.max?.[axis];
    if (!(low <= high && Math.floor(low) === low && Math.floor(high) === high))
      throw new VoxleafError(
        'input',
        `A box needs whole numbers, with min up to max, but it is ${JSON.stringify(box)}`,
      );
  }
}

function checkSettable(box: Box): void {
  checkBox(box);
  let bricks = 1;
  for (let axis = 0; axis < 3; axis++) {
    if (box.min[axis] < -MAX_COORDINATE || box.max[axis] > MAX_COORDINATE)
      throw new VoxleafError('limit', `Voxels must be within ${MAX_COORDINATE} of the origin`);
    bricks *= Math.ceil((box.max[axis] - box.min[axis]) / 32);
  }
  if (bricks > MAX_BRICKS)
    throw new VoxleafError('limit', `The box ${JSON.stringify(box)} is too large to set at once`);
}
