import { beforeAll, describe, expect, test } from 'vitest';
import { type Remote, useBrowser } from '../support/browser.js';
import type { PassKind, PictureOptions } from '../support/picture.js';
import { expectOccluded, expectPixelExact } from '../support/picture-expect.js';
import { cameraCases, offGrid } from './camera-cases.js';
import { bakeHouse, house } from './house.js';

type Page = typeof import('./cases.page.js');

const WITH_SECOND_CAMERA = ['split screen', 'a second camera that is only rendered', 'a mirror', 'a cube camera'];

const browser = useBrowser({ webgpu: true });
const places = Object.fromEntries(Object.entries(house.places).map(([name, place]) => [name, offGrid(place)]));
let pack: Uint8Array;

beforeAll(async () => {
  pack = await bakeHouse();
});

describe.each(['webgl', 'webgpu'] as const)('under %s', (backend) => {
  let page: Remote<Page>;

  beforeAll(async () => {
    page = await browser.load<Page>(new URL('cases.page.ts', import.meta.url));
  });

  async function runExact(name: keyof Page['cases'], options?: PictureOptions, level = pack) {
    const { tally, result } = await page.run(name, level, places, {
      backend,
      baseline: backend === 'webgl',
      ...options,
    });
    expectPixelExact(tally, 0.75);
    if (backend === 'webgl') {
      const kinds: PassKind[] = ['camera'];
      if (options?.shadows) kinds.push('shadow');
      if (WITH_SECOND_CAMERA.includes(name)) kinds.push('secondary');
      expectOccluded(tally, kinds, 0.85);
    }
    return result;
  }

  const names = Object.keys(cameraCases) as (keyof typeof cameraCases)[];

  test.each(names.filter((name) => name !== 'reversed depth'))('%s', async (name) => {
    await runExact(name);
  });

  test.each(['sun shadows', 'spot shadows', 'point shadows'] as const)('%s', async (name) => {
    expect(await runExact(name, { shadows: true })).toBeGreaterThan(500);
  });

  test('a torch that is carried', async () => {
    await runExact('a torch that is carried', { shadows: true });
  });

  test('the sun does not leak through a roof that has yet to load', async () => {
    const result = await runExact('a sun that comes out over an unloaded roof', { shadows: true });
    expect(result).toEqual({ roofWasResident: false, roofIsResident: true });
  });

  test('an object is drawn only while it can be seen', async () => {
    expect(await runExact('an object that moves in and out of sight')).toEqual({ drawn: [0, 1, 0], visible: true });
  });

  test('each pass draws only the instances that it can see', async () => {
    const result = await runExact('instances and batches that move among the rooms', { shadows: true });
    expect(result).toEqual({
      fewest: expect.toSatisfy((count: number) => count > 0),
      most: expect.toSatisfy((count: number) => count < 12),
      children: 0,
    });
  });

  test('a lit mesh and a lit instance are bright by a lamp, and darker away from it', async () => {
    const brightness = await runExact('objects that are lit as the voxels around them');
    const [single, instance, farSingle, farInstance] = brightness as number[];
    // The crates are pure red, so any larger value is a pixel of something else.
    expect(single).toBeLessThan(256);
    expect([instance, farInstance]).toEqual([single, farSingle]);
    expect(single).toBeGreaterThan(farSingle + 30);
  });

  test('a hidden object keeps its shadow, unless the light cannot see it either', async () => {
    expect(await runExact('a hidden object that casts a shadow into view', { shadows: true })).toEqual({
      hidden: { camera: 0, shadow: 1 },
      sealedIn: { camera: 0, shadow: 0 },
    });
  });

  test('a door hides the room behind it, and the light from there', async () => {
    const cellarDrawn = await runExact('a door that opens and closes, with a lamp behind it', { shadows: true });
    expect(cellarDrawn).toEqual([false, false, true, true, false, false]);
  });

  test('a door that swings hides the room only until it moves, and again once it has shut', async () => {
    const cellarDrawn = await runExact('a door that swings, and a gate that slides', { shadows: true });
    expect([0, 4, 8, 13].map((frame) => (cellarDrawn as boolean[])[frame])).toEqual([false, true, true, false]);
  });

  test('digging through a wall shows the room behind, with no frame in between', async () => {
    // With no light to spread, the first new meshes are the final ones.
    const result = await runExact(
      'digging through a wall, and building it again',
      {},
      await bakeHouse({ lamps: false }),
    );
    const swap = { shown: ['after'], changed: expect.toSatisfy((pixels: number) => pixels > 300) };
    expect(result).toEqual({ wasResident: false, dug: swap, built: swap });
  });

  test('the picture survives a lost context, and leaves that load meanwhile', async () => {
    expect(await runExact('a lost context')).toBe(0);
  });

  if (backend === 'webgl')
    test('GPU buffers stay flat as leaves come and go, and are all freed', async () => {
      const result = await runExact('leaves that load and unload over and over');
      expect(result).toEqual({ unloads: expect.toSatisfy((count: number) => count > 30), growth: 0, left: 0 });
    });

  // Last, because three's shared WebGPU passes keep the reversed depth.
  test('reversed depth', async () => {
    await runExact('reversed depth', { reversedDepth: true });
  });
});
