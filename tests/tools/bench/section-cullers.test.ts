import { Raycaster, Vector2 } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { generate, modelFromFunction } from '../../../src/bake/index.js';
import { openLevel, seededRandom } from '../../../src/level/index.js';
import { GreedyEngine } from '../../../tools/bench/page/greedy-engine.js';
import { views } from '../../../tools/bench/paths.js';
import { cameraFor, setPose } from '../../../tools/bench/pose.js';
import { frustumCuller, graphCuller } from '../../../tools/bench/sections/section-cullers.js';
import { readSections } from '../../../tools/bench/sections/sectioned-level.js';
import { bakeModel } from '../../support/levels.js';

async function open(model: Parameters<typeof bakeModel>[0]) {
  const level = await openLevel(await bakeModel(model, {}, { quality: 'draft' }));
  onTestFinished(() => level.dispose());
  return level;
}

test('faces merge by material within a section, and glass hides none', async () => {
  // Four voxels of stone lie across a section's border, with two of glass after them.
  const palette = [0xffffff, { color: 0x88ccff, kind: 'translucent' as const }];
  const bar = modelFromFunction((x) => (x < 18 ? 1 : 2), { size: [6, 3, 2], origin: [14, 4, 4], palette });
  const { sections } = await readSections(await open(bar), []);
  const areas = sections.map(({ sides }) => sides.map((quads) => quads.map(({ width, height }) => width * height)));
  expect(areas).toEqual([
    [[6], [], [4], [4], [6], [6]],
    [[], [6, 6], [4, 4], [4, 4], [6, 6], [6, 6]],
  ]);
});

test('with each culler the greedy engine draws what rays hit, and fewer triangles than with the one before', async () => {
  const level = await open(generate('caves', { size: [90, 40, 90] }));
  const poses = await views(level, 10, 1);
  const sectioned = await readSections(level, poses);
  const engine = new GreedyEngine(sectioned.sections, level.materials);
  const [camera, caster, random] = [cameraFor(level), new Raycaster(), seededRandom(1)];
  let most = Infinity;
  for (const { cull } of [frustumCuller(sectioned), graphCuller(sectioned)]) {
    let indices = 0;
    for (const pose of poses) {
      const chosen = new Set<number>();
      setPose(camera, pose).updateMatrixWorld();
      cull(camera, chosen);
      engine.show(chosen, camera.position);
      indices += engine.geometry.drawRange.count;
      for (let pixel = 0; pixel < 40; pixel++) {
        caster.setFromCamera(new Vector2(2 * random() - 1, 2 * random() - 1), camera);
        const hit = await level.raycast(pose.position, caster.ray.direction.toArray());
        expect(caster.intersectObject(engine)[0]?.distance).toBeCloseTo(hit!.distance, 3);
      }
    }
    expect(indices).toBeLessThan(most);
    most = indices;
  }
});
