import { type Box, type Material, type Vec3, boxSize, boxesOverlap, vec3, voxelBox } from 'voxleaf';
import type { VoxelModel } from 'voxleaf/bake';

/** A layer is a wall if this share of it is solid. A table fills less, and a wall with a door fills more. */
const WALL_SHARE = 0.55;
/** A large layer is judged by a grid of samples, with this many along each edge. */
const SAMPLES = 40;
/** How many times each axis of a room is fitted. */
const ROUNDS = 4;
/** Shapes are measured in sixteenths of a voxel. */
const FULL_HEIGHT = 16;

/** Glass, panes and doors end a room. Carpets, slabs and plants do not. */
const isWall = ({ solid, shape }: Material): boolean =>
  solid && (shape?.some((box) => box[4] - box[1] === FULL_HEIGHT) ?? true);

/** A door block stands in a doorway, so it does not count as part of the frame. */
export const isSolidCube = ({ solid, shape }: Material): boolean => solid && !shape;

const between = (box: Box, axis: number, from: number, to: number): Box => ({
  min: vec3((other) => (other === axis ? from : box.min[other])),
  max: vec3((other) => (other === axis ? to : box.max[other])),
});

/** Finds the walls around a voxel. What it finds stays in `bounds`, and out of `obstacles`. */
export class RoomFinder {
  private readonly walls: boolean[];

  constructor(
    private readonly model: VoxelModel,
    private readonly bounds: Box,
    private readonly obstacles: Box[] = [],
    endsRoom = isWall,
  ) {
    this.walls = model.materials.map(endsRoom);
  }

  /**
   * Finds the inside of a room. Each axis is fitted in turn from the seed outwards, several times over: a thin box slips
   * through a doorway, but once it is as wide as the room it meets the wall around that doorway.
   */
  room(seed: Vec3): Box {
    let box = voxelBox(...seed);
    for (let round = 0; round < ROUNDS; round++) for (const axis of [1, 0, 2]) box = this.fit(box, axis, seed[axis]);
    return this.fit(box, 1, seed[1]);
  }

  /** Finds the doorway around a voxel. It is one voxel thick, and runs along X or Z, whichever gap is narrower. */
  doorway(seed: Vec3): Box {
    const [alongX, alongZ] = [0, 2].map((axis) => this.fit(this.fit(voxelBox(...seed), axis, seed[axis]), 1, seed[1]));
    return boxSize(alongX)[0] <= boxSize(alongZ)[2] ? alongX : alongZ;
  }

  /** Stretches a box from wall to wall along an axis, starting at the layer `at`. */
  fit(box: Box, axis: number, at: number): Box {
    const isOpen = (layer: number): boolean =>
      layer >= this.bounds.min[axis] &&
      layer < this.bounds.max[axis] &&
      this.isOpen(between(box, axis, layer, layer + 1));
    let [from, to] = [at, at + 1];
    while (isOpen(from - 1)) from--;
    while (isOpen(to)) to++;
    return between(box, axis, from, to);
  }

  private isOpen(layer: Box): boolean {
    if (this.obstacles.some((other) => boxesOverlap(other, layer))) return false;
    const { min, max } = layer;
    const [dx, dy, dz] = boxSize(layer).map((edge) => Math.ceil(edge / SAMPLES));
    let [all, walls] = [0, 0];
    for (let z = min[2]; z < max[2]; z += dz)
      for (let y = min[1]; y < max[1]; y += dy)
        for (let x = min[0]; x < max[0]; x += dx, all++) walls += Number(this.walls[this.model.voxels.get(x, y, z)]);
    return walls < WALL_SHARE * all;
  }
}
