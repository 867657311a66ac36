import { bitLength, countBits, lowestBit, rangeBits } from '../voxels/bits.js';
import { U, V, W } from '../voxels/axis-roles.js';
import type { Orientation } from '../voxels/orientation.js';

const MERGE_SHARE = 0.4;

/** Where lines can leave a leaf: on each side, the box around the open voxels that face an open voxel beyond it. */
export class Openings {
  /** For each side, a flat box in the level's coordinates. It counts only where `areas` is not 0. */
  readonly faces = Array.from({ length: 6 }, () => new Int32Array(6));
  /** The open area on each side. */
  readonly areas = new Int32Array(6);
  /** See `gatherExits`. */
  readonly exits: Int32Array[] = [];
  private readonly hull = new Int32Array(6);
  private readonly orientations: Orientation[];
  private readonly rect = new Int32Array(6);

  /** Takes `Orientation.all`. */
  constructor(orientations: Orientation[]) {
    this.orientations = orientations;
  }

  /** An outside leaf has only the opening that leads into the level. */
  find(leafBox: Int32Array): this {
    const { rect } = this;
    for (let side = 0; side < 6; side++) {
      const orientation = this.orientations[8 * (side >> 1)];
      const { domain } = orientation;
      orientation.fromLevel(leafBox, rect);
      rect[W] = rect[W + 3] = rect[side & 1 ? W + 3 : W];
      for (let role = U; role <= V; role++) {
        rect[role] = Math.max(rect[role], domain[role] + 1);
        rect[role + 3] = Math.min(rect[role + 3], domain[role + 3] - 1);
      }
      this.areas[side] = rect[W] > domain[W] && rect[W] < domain[W + 3] ? shrinkToOpening(orientation, rect) : 0;
      orientation.toLevel(rect, this.faces[side], 0);
    }
    return this;
  }

  /**
   * Sets `exits` to boxes that all lines of an orientation leave by, and returns their number. Openings that fill
   * much of the box around them make one exit: their beams would cover the same ground.
   */
  gatherExits({ axes, signs }: Orientation): number {
    const { exits, hull } = this;
    let count = 0;
    let area = 0;
    for (let role = 0; role < 3; role++) {
      const side = 2 * axes[role] + (signs[role] > 0 ? 1 : 0);
      if (this.areas[side] === 0) continue;
      const face = this.faces[side];
      for (let axis = 0; axis < 3; axis++) {
        hull[axis] = count === 0 ? face[axis] : Math.min(hull[axis], face[axis]);
        hull[axis + 3] = count === 0 ? face[axis + 3] : Math.max(hull[axis + 3], face[axis + 3]);
      }
      exits[count++] = face;
      area += halfSurface(face);
    }
    if (count < 2 || area < MERGE_SHARE * halfSurface(hull)) return count;
    exits[0] = hull;
    return 1;
  }
}

function halfSurface(box: Int32Array): number {
  const y = box[4] - box[1];
  const z = box[5] - box[2];
  return (box[3] - box[0]) * (y + z) + y * z;
}

/** Shrinks a flat box to the faces in it that have an open voxel on both sides, and counts them. */
function shrinkToOpening(orientation: Orientation, rect: Int32Array): number {
  const u0 = rect[U];
  const v0 = rect[V];
  const u1 = rect[U + 3];
  const v1 = rect[V + 3];
  let area = 0;
  rect[U] = u1;
  rect[V] = v1;
  rect[U + 3] = rect[V + 3] = 0;
  for (let word = u0 >> 5; word << 5 < u1; word++)
    for (let v = v0; v < v1; v++) {
      const open = orientation.openWord(word, v, rect[W]) & orientation.openWord(word, v, rect[W] - 1);
      const through = open & rangeBits(u0, u1, word);
      if (through === 0) continue;
      area += countBits(through);
      rect[U] = Math.min(rect[U], (word << 5) + lowestBit(through));
      rect[U + 3] = Math.max(rect[U + 3], (word << 5) + bitLength(through));
      rect[V] = Math.min(rect[V], v);
      rect[V + 3] = Math.max(rect[V + 3], v + 1);
    }
  return area;
}
