import type { Box, Vec3 } from '../voxels/box.js';
import * as Format from './piece-mesh.js';
import * as Points from './points.js';
import { type Scratch, type Slabs, fixedInts } from './scratch.js';

const { Cluster, faceWords, heightOf, widthOf } = Format;
const { LOW, HIGH, STYLE, FACES, WORDS } = Format.Quad;
const { coordinate } = Points;

/** A piece has this many cubes of 8 voxels. The opaque quads whose middles lie in one cube are a cluster. */
const CUBES = 64;

/** For each cube: first its number of quads, and then where its next quad goes. */
const slots = fixedInts(CUBES);

function cubeOf(low: number, high: number): number {
  let cube = 0;
  for (let axis = 0; axis < 3; axis++)
    cube |= Math.min((coordinate(low, axis) + coordinate(high, axis) - 32) >> 8, 3) << (2 * axis);
  return cube;
}

/** Sorts merged quads into clusters, gives each its place in `faces`, and copies them out of the scratch list. */
export function clusterQuads(
  box: Box,
  { values, length }: Scratch,
  opaqueCount: number,
  slabs: Slabs,
): Pick<Format.PieceShape, 'bounds' | 'quads' | 'clusters'> {
  const opaqueEnd = WORDS * opaqueCount;
  let clusterCount = 0;
  slots.fill(0);
  for (let at = 0; at < opaqueEnd; at += WORDS) {
    // The quad has no place in `faces` yet, so that word holds the cube meanwhile.
    const cube = (values[at + FACES] = cubeOf(values[at + LOW], values[at + HIGH]));
    if (slots[cube]++ === 0) clusterCount++;
  }
  const quads = slabs.take(Int32Array, length);
  const clusters = slabs.take(Int32Array, Cluster.WORDS * clusterCount);
  for (let cube = 0, end = 0, at = 0; at < clusters.length; cube++) {
    const count = slots[cube];
    if (count === 0) continue;
    slots[cube] = end;
    clusters[at + Cluster.END] = end += count;
    at += Cluster.WORDS;
  }
  for (let at = 0; at < length; at += WORDS) {
    const to = at < opaqueEnd ? WORDS * slots[values[at + FACES]]++ : at;
    quads[to + LOW] = values[at + LOW];
    quads[to + HIGH] = values[at + HIGH];
    quads[to + STYLE] = values[at + STYLE];
  }
  for (let at = 0, offset = 0; at < length; offset += wordsOf(quads, at), at += WORDS) quads[at + FACES] = offset;

  let low = lowest(quads, opaqueEnd, length);
  let high = highest(quads, opaqueEnd, length);
  for (let at = 0, from = 0; at < clusters.length; at += Cluster.WORDS) {
    const to = WORDS * clusters[at + Cluster.END];
    low = lower(low, (clusters[at + Cluster.LOW] = lowest(quads, from, to)));
    high = higher(high, (clusters[at + Cluster.HIGH] = highest(quads, from, to)));
    from = to;
  }
  return { bounds: { min: voxelAt(box, low), max: voxelAt(box, high + ROUND_UP) }, quads, clusters };
}

const ROUND_UP = 15 | (15 << 10) | (15 << 20);

const voxelAt = ({ min }: Box, point: number): Vec3 => [
  min[0] - 1 + (coordinate(point, 0) >> 4),
  min[1] - 1 + (coordinate(point, 1) >> 4),
  min[2] - 1 + (coordinate(point, 2) >> 4),
];

const wordsOf = (quads: Int32Array, at: number): number => faceWords(widthOf(quads, at), heightOf(quads, at));

/** The length of `faces` in the mesh that has these quads. */
export const facesLength = (quads: Int32Array): number =>
  quads[quads.length - WORDS + FACES] + wordsOf(quads, quads.length - WORDS);

const [X, Y, Z] = [1023, 1023 << 10, 1023 << 20];

const lower = (a: number, b: number): number =>
  Math.min(a & X, b & X) | Math.min(a & Y, b & Y) | Math.min(a & Z, b & Z);

const higher = (a: number, b: number): number =>
  Math.max(a & X, b & X) | Math.max(a & Y, b & Y) | Math.max(a & Z, b & Z);

function lowest(quads: Int32Array, from: number, to: number): number {
  let point = X | Y | Z;
  for (let at = from; at < to; at += WORDS) point = lower(point, quads[at + LOW]);
  return point;
}

function highest(quads: Int32Array, from: number, to: number): number {
  let point = 0;
  for (let at = from; at < to; at += WORDS) point = higher(point, quads[at + HIGH]);
  return point;
}
