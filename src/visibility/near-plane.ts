import type { BitGrid } from '../voxels/bit-grid.js';
import type { Box } from '../voxels/box.js';
import { NEAR_PLANE, type View } from './view.js';

/** An eye or a near plane that is this close to a voxel touches it. */
const REACH = 1e-6;
/** A near plane that needs more boxes than this to be tested is taken to cut a wall. */
const MAX_TESTS = 20_000;

const box: Box = { min: [0, 0, 0], max: [0, 0, 0] };
let testsLeft = 0;

/**
 * Whether an opaque voxel is cut by the view's near plane, or lies between that plane and the eye. The GPU clips such
 * a wall away, so the view may see through it, and through any solid ground behind it.
 */
export function startsInWall(view: View, grid: BitGrid): boolean {
  const { root } = grid;
  if (!root) return false;
  // An oblique near plane that cuts an edge of the frustum behind the eye leaves out an endless wedge.
  if (!view.orthographic && !view.allAround && !cornersAreAhead(view)) return true;
  for (let axis = 0; axis < 3; axis++) {
    let low = view.eye[axis];
    let high = low;
    for (let at = axis; at < 12; at += 3) {
      low = Math.min(low, view.corners[at]);
      high = Math.max(high, view.corners[at]);
    }
    box.min[axis] = Math.floor(Math.max(low, -(2 ** 28)) + (view.allAround ? 0 : -REACH)) | 0;
    box.max[axis] = Math.floor(Math.min(high, 2 ** 28) + (view.allAround ? 1 : 1 + REACH)) | 0;
  }
  testsLeft = MAX_TESTS;
  return boxCutsWall(view, grid);
}

/** Halves `box` until it is one voxel, wherever it is both clipped and partly opaque. */
function boxCutsWall(view: View, grid: BitGrid): boolean {
  const { min, max } = box;
  if (testsLeft-- <= 0) return true;
  if (!grid.some(box) || !isClipped(view, min[0], min[1], min[2], max[0], max[1], max[2])) return false;
  let axis = max[0] - min[0] > max[1] - min[1] ? 0 : 1;
  if (max[2] - min[2] > max[axis] - min[axis]) axis = 2;
  const low = min[axis];
  const high = max[axis];
  if (high - low <= 1) return true;
  max[axis] = (low + high) >> 1;
  if (boxCutsWall(view, grid)) return true;
  min[axis] = max[axis];
  max[axis] = high;
  if (boxCutsWall(view, grid)) return true;
  min[axis] = low;
  return false;
}

/** Whether the eye is behind the near plane, and each corner of that plane is inside the opposite side plane. */
function cornersAreAhead(view: View): boolean {
  const { corners, eye } = view;
  for (let corner = 0; corner < 4; corner++) {
    const x = corners[3 * corner];
    const y = corners[3 * corner + 1];
    const z = corners[3 * corner + 2];
    if (!(view.farthest((corner & 1) ^ 1, x, y, z, x, y, z) > 0)) return false;
  }
  return view.farthest(NEAR_PLANE, eye[0], eye[1], eye[2], eye[0], eye[1], eye[2]) < 0;
}

/** Whether a box, given as six numbers, may hold the eye or a point of an orthographic view's near plane. */
export function holdsRayStart(view: View, edges: Int32Array): boolean {
  if (view.orthographic) return isClipped(view, edges[0], edges[1], edges[2], edges[3], edges[4], edges[5]);
  for (let axis = 0; axis < 3; axis++)
    if (!(view.eye[axis] >= edges[axis] - REACH && view.eye[axis] <= edges[axis + 3] + REACH)) return false;
  return true;
}

/** Whether a box may meet an orthographic view's near plane, or the pyramid from the eye to the near plane. */
function isClipped(view: View, x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): boolean {
  const planes = view.orthographic ? NEAR_PLANE + 1 : NEAR_PLANE;
  for (let plane = 0; plane < planes; plane++) if (view.farthest(plane, x0, y0, z0, x1, y1, z1) < -REACH) return false;
  return view.farthest(NEAR_PLANE, x1, y1, z1, x0, y0, z0) <= REACH;
}
