import { NEAR_PLANE, type View } from '../visibility/view.js';
import type { Box } from '../voxels/box.js';
import { distanceToBox } from './nearest.js';

/** Errors are measured in a picture this high, so that memory and downloads do not depend on the screen. */
const PICTURE_HEIGHT = 1080;

/** Outside its frustum, a camera counts as zoomed in no further than this, which is a field of view of 50°. */
const MAX_FOCAL_LENGTH_AROUND = 1160;

/** Returns how many pixels a voxel in a box can span in a view, once the eye has moved `reach` towards it. */
export function pixelsPerVoxel(view: View, box: Box, reach: number): number {
  const { min, max } = box;
  const { planes, corners } = view;
  const isAhead = view.meetsBox(
    min[0] - reach,
    min[1] - reach,
    min[2] - reach,
    max[0] + reach,
    max[1] + reach,
    max[2] + reach,
  );
  if (view.orthographic)
    return isAhead
      ? PICTURE_HEIGHT / Math.hypot(corners[6] - corners[0], corners[7] - corners[1], corners[8] - corners[2])
      : 0;
  const distance = Math.max(0, distanceToBox(view.eye, box) - reach);
  if (distance > Math.min(view.range, view.depth)) return 0;
  // The normals of the bottom and top planes give the field of view.
  const cosine = -(planes[8] * planes[12] + planes[9] * planes[13] + planes[10] * planes[14]);
  const focalLength = (PICTURE_HEIGHT / 2) * Math.sqrt((1 + cosine) / (1 - cosine));
  return (isAhead ? focalLength : Math.min(focalLength, MAX_FOCAL_LENGTH_AROUND)) / distance;
}

/** Whether a view's near plane reaches more than a voxel from its eye, as an orthographic one or a mirror's does. */
export function hasWideNearPlane({ orthographic, eye, corners }: View): boolean {
  let isWide = orthographic;
  for (let at = 0; at < corners.length; at++) isWide ||= !(Math.abs(corners[at] - eye[at % 3]) < 1);
  return isWide;
}

export const nearPlaneCuts = (view: View, { min, max }: Box): boolean =>
  view.farthest(NEAR_PLANE, ...max, ...min) <= 0 && view.meetsBox(...min, ...max);
