import { NEAR_PLANE, type View } from '../visibility/view.js';
import { type Box, type Vec3, vec3 } from '../voxels/box.js';
import { VoxleafError } from '../voxels/errors.js';

export interface ChunkListOptions {
  /** The list ends after this many chunks. */
  limit?: number;
  /** Only chunks that overlap this box of voxels are listed. It may be infinite along any axis. */
  within?: Box;
}

/** No voxel can be set past this, so no chunk is listed there. */
const WORLD_EDGE = 2 ** 25;

/** A box of chunks, from `low` up to but not including `high`. */
interface Block {
  low: Vec3;
  high: Vec3;
  distance: number;
}

/**
 * Lists the chunks whose box of voxels passes a test, nearest first. The test must also pass for any box around such a
 * chunk. The search always halves the nearest block that passed, so its time follows the length of the list.
 */
export function listChunks(
  view: View,
  size: number | Readonly<Vec3>,
  { limit = Infinity, within }: ChunkListOptions,
  passes: (box: Box) => boolean,
): Vec3[] {
  const edges = vec3((axis) => (typeof size === 'number' ? size : size?.[axis]));
  if (!edges.every((edge) => Number.isInteger(edge) && edge > 0))
    throw new VoxleafError('input', `A chunk size must be one or three positive whole numbers, not ${String(size)}`);
  const heap: Block[] = [];
  const box: Box = { min: [0, 0, 0], max: [0, 0, 0] };
  const offer = (low: Vec3, high: Vec3): void => {
    for (let axis = 0; axis < 3; axis++) {
      if (!(low[axis] < high[axis])) return;
      box.min[axis] = low[axis] * edges[axis];
      box.max[axis] = high[axis] * edges[axis];
    }
    if (passes(box)) push(heap, { low, high, distance: distanceTo(view, box) });
  };
  const reach = view.orthographic ? Infinity : Math.min(view.range, view.depth) + 1;
  const first = vec3((axis) => Math.max(view.eye[axis] - reach, within?.min[axis] ?? -Infinity, -WORLD_EDGE));
  const last = vec3((axis) => Math.min(view.eye[axis] + reach, within?.max[axis] ?? Infinity, WORLD_EDGE));
  offer(
    vec3((axis) => Math.floor(first[axis] / edges[axis]) | 0),
    vec3((axis) => Math.ceil(last[axis] / edges[axis]) | 0),
  );
  const chunks: Vec3[] = [];
  while (heap.length > 0 && chunks.length < limit) {
    const { low, high } = pop(heap);
    let axis = high[0] - low[0] >= high[1] - low[1] ? 0 : 1;
    if (high[2] - low[2] > high[axis] - low[axis]) axis = 2;
    if (high[axis] - low[axis] === 1) {
      chunks.push([low[0], low[1], low[2]]);
      continue;
    }
    const middle = (low[axis] + high[axis]) >> 1;
    offer(low, moved(high, axis, middle));
    offer(moved(low, axis, middle), high);
  }
  return chunks;
}

function moved(point: Vec3, axis: number, to: number): Vec3 {
  const copy: Vec3 = [point[0], point[1], point[2]];
  copy[axis] = to;
  return copy;
}

/** Measures to the nearest point of a box, from the eye or from an orthographic view's near plane. */
function distanceTo(view: View, { min, max }: Box): number {
  if (view.orthographic) return view.farthest(NEAR_PLANE, max[0], max[1], max[2], min[0], min[1], min[2]);
  let squared = 0;
  for (let axis = 0; axis < 3; axis++)
    squared += Math.max(min[axis] - view.eye[axis], 0, view.eye[axis] - max[axis]) ** 2;
  return Math.sqrt(squared);
}

function push(heap: Block[], block: Block): void {
  let at = heap.length;
  for (; at > 0 && heap[(at - 1) >> 1].distance >= block.distance; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
  heap[at] = block;
}

function pop(heap: Block[]): Block {
  const [nearest] = heap;
  const last = heap.pop()!;
  let at = 0;
  for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
    if (child + 1 < heap.length && heap[child + 1].distance < heap[child].distance) child++;
    if (heap[child].distance > last.distance) break;
    heap[at] = heap[child];
  }
  if (heap.length > 0) heap[at] = last;
  return nearest;
}
