import { existsSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { readVoxels } from '../../src/bake/index.js';
import { findStart } from '../../src/bake/start/find-start.js';
import { bakeLight } from '../../src/light/bake-light.js';
import { Body } from '../../src/three/walker/body.js';
import { Collider } from '../../src/three/walker/collider.js';
import { NO_INTENT } from '../../src/three/walker/intent.js';

const LEVELS = new URL('../../../shared/levels/', import.meta.url);

const CASES = [
  { file: 'woodland-mansion.schem', heights: [1.8, 1.8] },
  { file: 'cathedral.nbt', heights: [1.8, 1.8] },
  { file: 'brimstone-mines.schem', heights: [1.8, 1.8] },
  { file: 'study.vox', heights: [45, 90] },
  { file: 'metro-street.vox', heights: [8, 20] },
];

it.runIf(existsSync(LEVELS)).each(CASES)('starts $file where a body can walk on', async ({ file, heights }) => {
  const { voxels, materials } = await readVoxels(readFileSync(new URL(file, LEVELS)), file);
  const light = bakeLight(voxels, materials);
  const { position, yaw, height } = findStart({
    voxels,
    materials,
    light,
    bounds: voxels.measure().bounds,
    obstacles: [],
  });
  const floor = materials[voxels.get(Math.floor(position[0]), position[1] - 1, Math.floor(position[2]))];
  expect(floor.emissive, floor.name).toBe(0);
  expect(height).toBeGreaterThanOrEqual(heights[0]);
  expect(height).toBeLessThanOrEqual(heights[1]);

  const body = new Body(
    new Collider({ materials, peekVoxel: (x, y, z) => voxels.get(x, y, z), closedDoors: () => [] }),
    height,
  );
  body.teleport(position);
  body.yaw = (yaw * Math.PI) / 180;
  for (let frame = 0; frame < 60; frame++) body.advance(1 / 60, { ...NO_INTENT, forward: 1 });
  expect(Math.hypot(body.position[0] - position[0], body.position[2] - position[2])).toBeGreaterThan(1.5 * height);
  expect(Math.abs(body.position[1] - position[1])).toBeLessThan(height);
});
