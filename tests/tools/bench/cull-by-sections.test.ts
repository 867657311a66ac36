import { Raycaster, Vector2 } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { generate } from '../../../src/bake/index.js';
import { boxSize, openLevel, seededRandom, vec3 } from '../../../src/level/index.js';
import { VoxelWorld } from '../../../src/three/index.js';
import { views } from '../../../tools/bench/paths.js';
import { cameraFor, setPose } from '../../../tools/bench/pose.js';
import { cullBySections } from '../../../tools/bench/sections/cull-by-sections.js';
import { bakeSections } from '../../../tools/bench/sections/section-pack.js';
import { bakeModel } from '../../support/levels.js';

async function loadWhole(pack: Uint8Array) {
  const world = await VoxelWorld.load(pack, { culling: 'off', now: () => 0 });
  onTestFinished(() => world.dispose());
  await world.ready(cameraFor(world.level));
  world.update(cameraFor(world.level));
  return world;
}

test('the baseline has no more triangles than we do, and draws each section that owns a pixel', async () => {
  const pack = await bakeModel(generate('caves', { size: [90, 40, 90] }));
  const level = await openLevel(pack);
  onTestFinished(() => level.dispose());
  const [ours, world] = [await loadWhole(pack), await loadWhole(await bakeSections(level))];
  expect(world.stats.triangles).toBeLessThan(1.05 * ours.stats.triangles);
  expect(boxSize(world.level.leaf(world.level.leafAt(45, 20, 45)))).toEqual([16, 16, 16]);

  await cullBySections(world);
  const [camera, caster, random] = [cameraFor(level), new Raycaster(), seededRandom(1)];
  const drawnIn = (mode: 'frustum' | 'full') => {
    Object.assign(world, { culling: mode }).update(camera);
    return new Set(world.drawnLeaves);
  };
  let [byFrustum, byGraph] = [0, 0];
  for (const pose of await views(level, 20, 1)) {
    setPose(camera, pose);
    const drawn = drawnIn('full');
    byGraph += drawn.size;
    byFrustum += drawnIn('frustum').size;
    const owners = new Set<number>();
    for (let pixel = 0; pixel < 500; pixel++) {
      caster.setFromCamera(new Vector2(2 * random() - 1, 2 * random() - 1), camera);
      const { voxel, normal } = (await level.raycast(pose.position, caster.ray.direction.toArray()))!;
      owners.add(world.level.leafAt(...vec3((axis) => voxel[axis] + normal[axis])));
    }
    expect([...owners].filter((section) => !drawn.has(section))).toEqual([]);
  }
  expect(byGraph).toBeLessThan(0.6 * byFrustum);
});
