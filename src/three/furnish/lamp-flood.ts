import type { Level } from '../../level/level.js';
import type { Light } from '../../pack/content.js';
import { distanceToBox } from '../../stream/nearest.js';
import {
  AXES,
  type Box,
  type Vec3,
  boxSize,
  boxVolume,
  growBox,
  intersectBox,
  vec3,
  voxelBox,
} from '../../voxels/box.js';
import { MASK_RADIUS, type LampMask } from '../material/lamp-masks.js';

/** A lamp that is in a wall, but at most this far from an open voxel, shines from that voxel. */
const NUDGE = 0.25;

/** A lamp that is deeper in shines through the material that it is in, for this many voxels. */
const HOUSING = 2;

export interface Flood extends LampMask {
  /** The voxels that it reaches, merged. */
  boxes: Box[];
}

type Occluders = Pick<Level, 'grid' | 'doorsIn' | 'readVoxels'>;

const radiusOf = ({ range }: Light): number => Math.min(Math.ceil(range) + 1, MASK_RADIUS);

const voxelAt = (point: Vec3): Box => voxelBox(...vec3((axis) => Math.floor(point[axis])));

/** Returns the voxels that a lamp's flood may read. */
export const floodBox = (lamp: Light): Box => growBox(voxelAt(lamp.position), radiusOf(lamp) + 1);

/** Every flood uses the same cube of voxels, with the lamp in the middle. These are its strides along y and z. */
const ROW = 2 * MASK_RADIUS + 1;
const LAYER = ROW * ROW;
const indexOf = (x: number, y: number, z: number): number => x + ROW * y + LAYER * z + MASK_RADIUS * (1 + ROW + LAYER);

/** The share of the light that gets to each voxel of the cube. Between floods it is all zero. */
let cube: Float32Array | undefined;

/**
 * Finds how much of a lamp's light gets to each voxel. A voxel takes a weighted mean of its three neighbours on the
 * lamp's side, and an occluder takes nothing. Light therefore fills a convex room, casts soft shadows, and never
 * passes a wall.
 */
export function flood(level: Occluders, lamp: Light): Flood {
  const start = startOf(level, lamp.position);
  const shares = (cube ??= new Float32Array(ROW * LAYER));
  const lit = spread(level, lamp, start, shares);
  const bytes = new Uint8Array(boxVolume(lit));
  let to = 0;
  forEachRow(lit, (from, end) => {
    for (let at = from; at < end; at++) bytes[to++] = Math.round(255 * shares[at]);
  });
  const isInRange = (box: Box): boolean => distanceToBox([0.5, 0.5, 0.5], box) <= lamp.range + 1.5;
  const placed = ({ min, max }: Box): Box => ({
    min: vec3((axis) => min[axis] + start[axis]),
    max: vec3((axis) => max[axis] + start[axis]),
  });
  return { bytes, box: placed(lit), boxes: takeBoxes(shares, lit).filter(isInRange).map(placed) };
}

/** Steps through 0, 1, ..., radius, -1, -2, ..., so that a voxel comes after those that are nearer to the lamp. */
const outwards = (at: number, radius: number): number => (at === radius ? -1 : at >= 0 ? at + 1 : at - 1);

/** Fills in the shares, and returns the box around those above zero, relative to `start`. */
function spread(level: Occluders, lamp: Light, start: Vec3, shares: Float32Array): Box {
  const [x0, y0, z0] = start;
  const radius = radiusOf(lamp);
  // A share that rounds to 0 in the mask lights nothing. But a shadow map has no mask, and may let any line through.
  const least = lamp.shadows ? 0 : 0.5 / 255;
  const exempt = exemptVoxels(level, start, growBox(voxelAt(start), radius));
  const passes = new Set(Array.from(exempt, ([x, y, z]) => indexOf(x - x0, y - y0, z - z0)));
  const { min, max } = voxelBox(0, 0, 0);
  const litRows = new Set<number>();
  shares[indexOf(0, 0, 0)] = 1;
  for (let z = 0; z >= -radius; z = outwards(z, radius))
    for (let y = 0; y >= -radius; y = outwards(y, radius)) {
      const row = indexOf(0, y, z);
      const [belowY, belowZ] = [Math.sign(y) * ROW, Math.sign(z) * LAYER];
      let isLit = y === 0 && z === 0;
      if (!isLit && !litRows.has(row - belowY) && !litRows.has(row - belowZ)) continue;
      for (let x = Number(isLit); x >= -radius; x = outwards(x, radius)) {
        const at = row + x;
        const light =
          Math.abs(x) * shares[at - Math.sign(x)] +
          Math.abs(y) * shares[at - belowY] +
          Math.abs(z) * shares[at - belowZ];
        const share = light / (Math.abs(x) + Math.abs(y) + Math.abs(z));
        if (share <= least || (level.grid.isOpaque(x0 + x, y0 + y, z0 + z) && !passes.has(at))) continue;
        shares[at] = share;
        min[0] = Math.min(min[0], x);
        max[0] = Math.max(max[0], x + 1);
        isLit = true;
      }
      if (!isLit) continue;
      litRows.add(row);
      [min[1], max[1]] = [Math.min(min[1], y), Math.max(max[1], y + 1)];
      [min[2], max[2]] = [Math.min(min[2], z), Math.max(max[2], z + 1)];
    }
  return { min, max };
}

function forEachRow({ min, max }: Box, visit: (from: number, end: number) => void): void {
  for (let z = min[2]; z < max[2]; z++)
    for (let y = min[1]; y < max[1]; y++) visit(indexOf(min[0], y, z), indexOf(max[0], y, z));
}

/** Merges the lit voxels greedily into boxes, and sets their shares back to zero. */
function takeBoxes(shares: Float32Array, { min, max }: Box): Box[] {
  const boxes: Box[] = [];
  const isLit = (box: Box): boolean => {
    let all = true;
    forEachRow(box, (from, end) => {
      for (let at = from; all && at < end; at++) all = shares[at] > 0;
    });
    return all;
  };
  for (let z = min[2]; z < max[2]; z++)
    for (let y = min[1]; y < max[1]; y++)
      for (let x = min[0]; x < max[0]; x++) {
        if (shares[indexOf(x, y, z)] === 0) continue;
        const box = voxelBox(x, y, z);
        const next = voxelBox(x, y, z);
        for (const axis of AXES) {
          do [next.min[axis], next.max[axis]] = [next.max[axis], next.max[axis] + 1];
          while (next.min[axis] < max[axis] && isLit(next));
          box.max[axis] = next.max[axis] = next.min[axis];
          next.min[axis] = box.min[axis];
        }
        forEachRow(box, (from, end) => shares.fill(0, from, end));
        boxes.push(box);
      }
  return boxes;
}

function startOf({ grid }: Occluders, position: Vec3): Vec3 {
  const nudged = AXES.flatMap((axis) =>
    [NUDGE, -NUDGE].map((step) => vec3((other) => position[other] + (other === axis ? step : 0))),
  );
  const voxels = [position, ...nudged].map((point) => voxelAt(point).min);
  return voxels.find((voxel) => !grid.isOpaque(...voxel)) ?? voxels[0];
}

/** Yields the occluders that light may enter: the lamp's housing, and a doorway up to the panel in its middle. */
function* exemptVoxels(level: Occluders, start: Vec3, within: Box): Generator<Vec3> {
  if (level.grid.isOpaque(...start)) {
    const housing = intersectBox(growBox(voxelAt(start), HOUSING), within);
    const [material] = level.readVoxels(voxelAt(start));
    const materials = level.readVoxels(housing);
    // An occluder of air is a closed door.
    if (material !== 0) yield* [...voxelsIn(housing)].filter((_, at) => materials[at] === material);
  }
  for (const door of level.doorsIn(within)) {
    const size = boxSize(door);
    const across = size.indexOf(Math.min(...size));
    const middle = (door.min[across] + door.max[across] - 1) / 2;
    const part = intersectBox(door, within);
    const materials = level.readVoxels(part);
    const isNear = (voxel: Vec3): boolean => (voxel[across] - middle) * (start[across] - middle) > 0;
    yield* [...voxelsIn(part)].filter((voxel, at) => materials[at] === 0 && isNear(voxel));
  }
}

function* voxelsIn({ min, max }: Box): Generator<Vec3> {
  for (let z = min[2]; z < max[2]; z++)
    for (let y = min[1]; y < max[1]; y++) for (let x = min[0]; x < max[0]; x++) yield [x, y, z];
}
