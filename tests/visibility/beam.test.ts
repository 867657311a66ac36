import { expect, test } from 'vitest';
import { partition } from '../../src/leaves/partition.js';
import { Beam } from '../../src/visibility/beam.js';
import { RegionSweep } from '../../src/visibility/region-sweep.js';
import { type Box, type Vec3, boxContains, growBox, vec3, voxelBox } from '../../src/voxels/box.js';
import { U, V, W } from '../../src/voxels/axis-roles.js';
import { Orientation } from '../../src/voxels/orientation.js';
import { seededRandom } from '../../src/voxels/random.js';
import { between, gridFrom, pointIn, voxelsIn, voxelsOnRay } from '../support/grids.js';

const inner: Box = { min: [-20, 10, -50], max: [30, 50, 0] };

/** The direction with these slopes in an orientation. */
const directionOf = ({ roles, signs }: Orientation, slopeU: number, slopeV: number) =>
  vec3((axis) => [slopeU, slopeV, 1][roles[axis]] * signs[roles[axis]]);

function touchedVoxels(beam: Beam) {
  const touched: string[] = [];
  const level = new Int32Array(6);
  for (beam.rewind(); beam.isAlive; beam.narrow()) {
    beam.step();
    const [u0, v0, w0, u1, v1, w1] = beam.touchedBox;
    for (const [u, v, w] of voxelsIn({ min: [u0, v0, w0], max: [u1, v1, w1] })) {
      beam.orientation.toLevel(Int32Array.of(u, v, w, u + 1, v + 1, w + 1), level, 0);
      if ((beam.touched[(u >> 5) * beam.rowCount + v] >>> (u & 31)) & 1) touched.push(level.subarray(0, 3).join());
    }
  }
  return touched;
}

test('a beam of one line touches every voxel of the slow ray, and at most four a slab', () => {
  const random = seededRandom(1);
  const grid = gridFrom(inner, () => random() < 0.15);
  const orientations = Orientation.all(grid);
  const beam = new Beam(orientations[0]);
  for (let round = 0; round < 12_000; round++) {
    const orientation = (beam.orientation = orientations[round % 24]);
    const origin = pointIn(random, inner);
    const slopes = [Math.sqrt(random()), Math.sqrt(random())];
    const [u, v, w] = [U, V, W].map((role) => orientation.orient(role, origin[orientation.axes[role]]));
    beam.u.setSegment(u - slopes[U] * w, slopes[U], u - slopes[U] * w, slopes[U]);
    beam.v.setSegment(v - slopes[V] * w, slopes[V], v - slopes[V] * w, slopes[V]);
    orientation.fromBox(voxelBox(...(origin.map(Math.floor) as Vec3)), beam.source);
    const touched = touchedVoxels(beam);
    const missed = voxelsOnRay(grid, origin, directionOf(orientation, slopes[U], slopes[V])).filter(
      (voxel) => boxContains(growBox(inner, 1), ...voxel) && !touched.includes(voxel.join()),
    );
    expect(missed).toEqual([]);
    expect(touched.length).toBeLessThanOrEqual(4 * (beam.slab - beam.source[W]));
  }
});

test('a beam that is forked and halved finds every leaf that its own lines reach, and fewer than a plain one', () => {
  const random = seededRandom(2);
  const grid = gridFrom(inner, () => random() < 0.08);
  const tree = partition(grid, { quality: 'fine', coarseness: 0.2 });
  const orientations = Orientation.all(grid);
  const found = { draft: 0, fine: 0 };
  for (const orientation of orientations) {
    // Near the corner that the orientation looks away from.
    const min = vec3((axis) =>
      orientation.signs[orientation.roles[axis]] > 0
        ? inner.min[axis] + between(random, 0, 6)
        : inner.max[axis] - between(random, 3, 9),
    );
    const source = { min, max: vec3((axis) => min[axis] + 3) };
    const reached = Array.from({ length: 400 }, () =>
      voxelsOnRay(grid, pointIn(random, source), directionOf(orientation, random(), random())),
    ).flat();
    for (const quality of ['draft', 'fine'] as const) {
      const sweep = new RegionSweep(orientation, tree, quality);
      sweep.begin(tree.leavesIn(source));
      sweep.sweep(orientation, Int32Array.of(...source.min, ...source.max));
      const row = new Set(sweep.end());
      expect(reached.filter((voxel) => !row.has(tree.leafAt(...voxel)))).toEqual([]);
      found[quality] += row.size;
    }
  }
  expect(found.fine).toBeLessThan(found.draft);
});
