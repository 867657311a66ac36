import { beforeAll, expect, test } from 'vitest';
import { type Vec3, vec3 } from '../../../src/voxels/box.js';
import { seededRandom } from '../../../src/voxels/random.js';
import { BRICK, MATERIALS, SLAB, STAIRS, STONE, sceneOf } from '../../mesh/scenes.js';
import { type Remote, useBrowser } from '../../support/browser.js';
import { bakeModel } from '../../support/levels.js';
import type { Pose } from '../../support/picture-path.js';

type Page = typeof import('./surface.page.js');

// three r188 has no GTAOPass, and postprocessing does not support it.
const browser = useBrowser({ webgpu: true, three: 'r186' });
const room = () => sceneOf([[0, 0, 0], [48, 14, 48], STONE], [[1, 1, 1], [47, 13, 47], 0]).voxels;
const near = (...color: number[]) => color.map((channel) => expect.closeTo(channel, -0.7));
let page: Remote<Page>;
let cluttered: Uint8Array;

beforeAll(async () => {
  // Specks on the floor and the ceiling cut them into rectangles that meet in hundreds of T-junctions.
  const [voxels, random] = [room(), seededRandom(1)];
  const below = (limit: number) => Math.floor(random() * limit);
  for (let speck = 0; speck < 300; speck++)
    voxels.set(1 + below(46), speck % 2 ? 1 : 12, 1 + below(46), [STONE, BRICK, SLAB, STAIRS][below(4)]);
  cluttered = await bakeModel({ voxels, materials: MATERIALS });
  page = await browser.load<Page>(new URL('surface.page.ts', import.meta.url));
});

test.each([
  ['webgl', false],
  ['webgl', true],
  ['webgpu', false],
  ['webgpu', true],
] as const)('T-junctions leave no cracks under %s (override material: %s)', async (backend, override) => {
  const random = seededRandom(2);
  const inside = () => vec3((axis) => 2.5 + random() * (axis === 1 ? 9 : 43));
  const poses = Array.from({ length: 25 }, () => ({ position: inside(), lookAt: inside() }));
  expect(await page.countCracks(cluttered, poses, backend, override)).toEqual({ cracks: 0, differingPixels: 0 });
});

test.each(['webgl', 'webgpu'] as const)('%s: quads with a corner beside the eye are not smeared', async (backend) => {
  const corridor = sceneOf([[0, 0, 0], [64, 6, 6], STONE], [[1, 1, 1], [63, 5, 5], 0]).voxels;
  const pack = await bakeModel({ voxels: corridor, materials: MATERIALS });
  for (const lookAt of [
    [40, 3, 3],
    [34, 3, 5],
  ] as Vec3[])
    expect(await page.countSmeared(pack, { position: [32, 3, 3], lookAt }, backend)).toBeLessThan(100);
});

test.each(['webgl', 'webgpu'] as const)('%s: an override material shades voxels as any mesh', async (backend) => {
  const pack = await bakeModel({ voxels: room(), materials: MATERIALS });
  const pose: Pose = { position: [9, 5, 12], lookAt: [1, 6, 1] };
  const { voxels, planes } = await page.compareNormals(pack, pose, [46, 12, 46], backend);
  expect(planes).toHaveLength(4);
  expect(voxels).toEqual(planes);
});

test('an override material gets true normals, and ambient occlusion passes darken only the corners', async () => {
  const pack = await bakeModel({ voxels: room(), materials: MATERIALS });
  const points: Vec3[] = [
    [4.5, 1, 5],
    [1, 4, 4],
    [5, 4, 1],
    [1.15, 1, 4],
  ];
  const result = await page.postProcess(pack, { position: [4, 3, 9], lookAt: [4, 3, 0] }, points);
  const { plain, normals, triangles, occluded } = result;
  expect(normals.slice(0, 3)).toEqual([near(128, 255, 128), near(255, 128, 128), near(128, 128, 255)]);
  expect(triangles[0]).toBe(triangles[1]);
  for (const [, , wall, corner] of occluded) {
    expect(wall).toEqual(near(...plain[2]));
    expect(corner[0]).toSatisfy((red: number) => red > plain[3][0] / 3 && red < plain[3][0] - 2);
  }
  expect(result.revision).toBe('186');
  expect(result.differingPixels).toBe(0);
});
