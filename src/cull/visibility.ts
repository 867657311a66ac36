import { SweptVolume } from '../visibility/swept-volume.js';
import { View } from '../visibility/view.js';
import type { Box, Vec3 } from '../voxels/box.js';
import { VoxleafError } from '../voxels/errors.js';
import { type ChunkListOptions, listChunks } from './chunk-list.js';
import { type CullView, setView } from './cull-view.js';
import type { Placement } from './placement.js';

export type { ChunkListOptions };

/** A box this close to a line of sight is seen, so that one which ends on the face of a wall is. */
const MARGIN = 1e-3;
/** An open view has no end of unset chunks, so their list has a limit by default. */
const UNSET_LIMIT = 256;

/** Tells whether some or all of the voxels in a box have been set. */
interface KnownVoxels {
  some(box: Box): boolean;
  every(box: Box): boolean;
}

/** What one view can see. It answers for the moment of its `cull`, however the voxels change later. */
export class Visibility {
  /** @internal */
  readonly view = new View();
  /** @internal */
  readonly swept: SweptVolume;
  private known!: KnownVoxels;
  private voxelSize = 1;
  private readonly origin = new Float64Array(3);

  /** @internal */
  constructor(swept = new SweptVolume()) {
    this.swept = swept;
  }

  /** Whether the near plane cuts a wall or lies beyond one, so that the view sees through that wall. */
  get insideWall(): boolean {
    return this.swept.insideWall;
  }

  /** @internal */
  begin(view: CullView, placement: Placement, known: KnownVoxels): void {
    setView(this.view, view, placement);
    this.voxelSize = placement.voxelSize;
    this.origin.set(placement.origin);
    this.known = known;
  }

  /** Tests a box in world units. It returns false only if no point of the box, its surface included, can be seen. */
  sees({ min, max }: Box): boolean {
    const { origin, voxelSize } = this;
    return this.test(
      (min[0] - origin[0]) / voxelSize,
      (min[1] - origin[1]) / voxelSize,
      (min[2] - origin[2]) / voxelSize,
      (max[0] - origin[0]) / voxelSize,
      (max[1] - origin[1]) / voxelSize,
      (max[2] - origin[2]) / voxelSize,
    );
  }

  /** Does the same for a box in voxels. */
  seesVoxels({ min, max }: Box): boolean {
    return this.test(min[0], min[1], min[2], max[0], max[1], max[2]);
  }

  /** Lists the visible chunks in which any voxel is set, nearest first. Chunk `i` starts at voxel `i × size`. */
  chunks(size: number | Readonly<Vec3>, options: ChunkListOptions = {}): Vec3[] {
    return listChunks(this.view, size, options, (box) => this.known.some(box) && this.seesVoxels(box));
  }

  /** Lists the visible chunks in which any voxel is not set, nearest first. They are the holes in the picture. */
  unsetChunks(size: number | Readonly<Vec3>, { limit = UNSET_LIMIT, within }: ChunkListOptions = {}): Vec3[] {
    return listChunks(this.view, size, { limit, within }, (box) => this.seesVoxels(box) && !this.known.every(box));
  }

  /** @internal */
  protected touches(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): boolean {
    return this.view.meetsBox(x0, y0, z0, x1, y1, z1) && this.swept.touches(x0, y0, z0, x1, y1, z1, MARGIN);
  }

  private test(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): boolean {
    if (Number.isNaN(x1 - x0 + (y1 - y0) + (z1 - z0)))
      throw new VoxleafError('input', 'A box needs min and max, each an array of three numbers');
    return this.touches(x0, y0, z0, x1, y1, z1);
  }
}
