import { beforeAll, expect, test } from 'vitest';
import { generate } from '../../src/bake/index.js';
import { openLevel } from '../../src/level/index.js';
import { withoutVisibleLeaf } from '../support/blind-pack.js';
import { useBrowser } from '../support/browser.js';
import { bakeModel } from '../support/levels.js';
import { expectOccluded, expectPixelExact } from '../support/picture-expect.js';
import { type Pose, posesAlong, wayThrough } from '../support/picture-path.js';

const browser = useBrowser();
const open = () => browser.load<typeof import('./walk.page.js')>(new URL('walk.page.ts', import.meta.url));

// The walker's own speeds, for a body of this height.
const HEIGHT = 2.4;
const [WALK, SPRINT] = [2.4 * HEIGHT, 4.56 * HEIGHT];

let pack: Uint8Array;
let poses: Pose[];

beforeAll(async () => {
  const model = generate('rooms', { size: [112, 14, 96] });
  pack = await bakeModel(model, { start: { position: [1.5, 1, 1.5], height: HEIGHT } });
  poses = posesAlong(wayThrough(model.voxels, [1.5, 2.5, 1.5]), 240, (frame) => (frame < 40 ? WALK : SPRINT));
});

test('a walk and a sprint through the rooms, streaming on the 500 ms check, are pixel-exact', async () => {
  const { tally, streamed } = await (await open()).walk(pack, poses, { baseline: true, world: { unloadDelay: 600 } });
  expectPixelExact(tally, 0.1);
  expectOccluded(tally, ['camera'], 0.3);
  expect(tally.mostDrawCalls).toBeLessThanOrEqual(2);
  expect(streamed.leafenter).toBeGreaterThan(1);
  expect(streamed.leafload).toBeGreaterThan(5);
  expect(streamed.leafunload).toBeGreaterThan(0);
});

test('the same walk fails when a visible leaf is withheld', async () => {
  const level = await openLevel(pack);
  const leaves = poses.map(({ position }) => level.leafAt(...position));
  const crossing = leaves.findIndex((leaf) => leaf !== leaves[0]);
  const blind = await withoutVisibleLeaf(pack, leaves[0], leaves[crossing]);
  const { tally } = await (await open()).walk(blind, poses.slice(crossing - 20, crossing), { referencePack: pack });
  expect(tally.differingPixels).toBeGreaterThan(100);
});
