import { type Box, type Vec3, boxSize, vec3 } from '../../voxels/box.js';
import type { OpacityGrid } from '../../voxels/opacity-grid.js';

/** A connected gap in one side of a leaf, such as a doorway or a window. */
export interface LeafOpening {
  /** It lies across axis `side >> 1`, at the leaf's high end if `side` is odd. */
  side: number;
  /** The flat box around it. */
  face: Box;
  /** The other leaves of the PVS that may be seen through it. */
  leaves: Int32Array;
}

/** Each opening costs a sweep, so only the largest are kept. */
const MOST_OPENINGS = 16;

type Gap = Omit<LeafOpening, 'leaves'> & { area: number };

/** Flood-fills the voxel faces on one side of a box that are open on both sides. */
function gapsIn(grid: OpacityGrid, box: Box, side: number): Gap[] {
  const axis = side >> 1;
  const [uAxis, vAxis, plane] = [(axis + 1) % 3, (axis + 2) % 3, (side & 1 ? box.max : box.min)[axis]];
  const [width, height] = [boxSize(box)[uAxis], boxSize(box)[vAxis]];
  const pointAt = (u: number, v: number, w = plane): Vec3 =>
    vec3((other) => (other === axis ? w : box.min[other] + (other === uAxis ? u : v)));
  const seen = new Uint8Array(width * height);
  const visit = (u: number, v: number, queue: number[]): void => {
    if (u < 0 || v < 0 || u >= width || v >= height || seen[u + width * v]) return;
    seen[u + width * v] = 1;
    if (!grid.isOpaque(...pointAt(u, v)) && !grid.isOpaque(...pointAt(u, v, plane - 1))) queue.push(u + width * v);
  };
  const gaps: Gap[] = [];
  for (let seed = 0; seed < seen.length; seed++) {
    const queue: number[] = [];
    visit(seed % width, Math.floor(seed / width), queue);
    let [u0, v0, u1, v1] = [width, height, 0, 0];
    for (const cell of queue) {
      const [u, v] = [cell % width, Math.floor(cell / width)];
      [u0, v0, u1, v1] = [Math.min(u0, u), Math.min(v0, v), Math.max(u1, u + 1), Math.max(v1, v + 1)];
      for (const step of [-1, 1]) {
        visit(u + step, v, queue);
        visit(u, v + step, queue);
      }
    }
    if (queue.length > 0) gaps.push({ side, face: { min: pointAt(u0, v0), max: pointAt(u1, v1) }, area: queue.length });
  }
  return gaps;
}

export const findOpenings = (grid: OpacityGrid, box: Box): Gap[] =>
  [0, 1, 2, 3, 4, 5]
    .flatMap((side) => gapsIn(grid, box, side))
    .sort((a, b) => b.area - a.area)
    .slice(0, MOST_OPENINGS);
