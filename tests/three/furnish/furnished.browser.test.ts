import { beforeAll, describe, expect, test } from 'vitest';
import type { LevelDesign } from '../../../src/pack/content.js';
import type { Vec3 } from '../../../src/voxels/box.js';
import { useBrowser } from '../../support/browser.js';
import { bakeModel, modelFromPlan } from '../../support/levels.js';
import { expectPixelExact } from '../../support/picture-expect.js';
import { HOUSE, MODELS, bakeHouse, entity, lamp, onFloor, prop, readFrom, risingCube } from './fixtures.js';

const browser = useBrowser({ webgpu: true });
const open = () => browser.load<typeof import('./furnished.page.js')>(new URL('furnished.page.ts', import.meta.url));

const { a, b, c, s, t } = HOUSE.places;
const ALONG = { position: a, lookAt: b };
const FAR_ROOM = { position: [t[0] - 3, t[1], t[2]] as Vec3, lookAt: t };
const POSES = [
  ALONG,
  { position: c, lookAt: b },
  FAR_ROOM,
  { position: [-9, 9, -9] as Vec3, lookAt: a },
  { position: b, lookAt: a },
];

const FURNISHED: Partial<LevelDesign> = {
  props: [a, b, c, s, t].flatMap(([x, , z]) => [
    prop('chair.glb', [x + 0.8, 1, z + 0.8], { scale: [-1, 1, 1] }),
    prop('ball.glb', [x + 0.8, 1, z - 0.8], { lods: [{ distance: 6 }] }),
    prop('vase.glb', [x + 0.3, 1, z - 0.2]),
  ]),
  lights: [
    lamp('c', [c[0], 4, 9]),
    lamp('s', s),
    lamp('spot', [12, 4.5, 4.5], { type: 'spot' }),
    lamp('sun', a, { type: 'directional', intensity: 1 }),
  ],
  entities: [entity('fire', b), entity('dust', t, { data: { motion: 'drift' } })],
  leaves: [{ name: 'end', min: [15, 0, 9], max: [24, 6, 21], fog: { color: 0x336633, near: 1, far: 20 } }],
  fog: { color: 0x8899aa, near: 5, far: 80 },
  sky: { top: 0x2255cc, horizon: 0xddeeff, bottom: 0x445533, brightness: 1 },
  start: { position: onFloor(a) },
};

let baseUrl = '';
beforeAll(() => {
  for (const [name, bytes] of Object.entries(MODELS)) baseUrl = browser.serve(name, bytes);
});

describe.each(['webgl', 'webgpu'] as const)('%s', (backend) => {
  test('props, lamps, particles, fog and sky are pixel-exact, and the A/B switch changes nothing', async () => {
    const { tally, views, switched } = await (
      await open()
    ).visit(await bakeHouse(FURNISHED), { backend, world: { baseUrl } }, POSES);
    expectPixelExact(tally, 0.5);
    expect(switched).toBe(0);
    expect(views.map(({ lights }) => lights)).toEqual([2, 2, 0, 0, 2]);
    const sky = views[3].pixels[0];
    expect((sky >> 16) & 255).toBeGreaterThan(sky & 255);
    expect((sky >> 8) & 255).toBeGreaterThan(100);
  });

  test('a prop round the corner is not drawn, and its lamp and its shadow still show', async () => {
    const page = await open();
    const lights = [lamp('c', [c[0], 2, 14], { shadows: true, intensity: 300 })];
    const hidden = [prop('crate.glb', [c[0], 1, 10], { scale: [1.5, 2, 1.5] })];
    const [dark, lit, shaded] = await Promise.all(
      [{}, { lights }, { lights, props: hidden }].map((design) => bakeHouse(design)),
    );
    const options = { backend, shadows: true, world: { baseUrl } };
    // Off the grid: software WebGPU smears triangles that have a vertex exactly in the plane of the eye.
    const pose = { position: [13.13, 2.5, 4.5] as Vec3, lookAt: b };
    const { tally, views } = await page.visit(shaded, options, [pose]);
    expectPixelExact(tally);
    expect(views[0]).toMatchObject({ drawn: 0, lights: 1 });
    expect(await page.compareLevels([dark, lit], options, pose)).toBeGreaterThan(200);
    expect(await page.compareLevels([lit, shaded], options, pose)).toBeGreaterThan(200);
  });

  test('a skinned prop plays its clip, mirrored or not, and is lit as a still one is', async () => {
    browser.serve('rising.glb', await risingCube());
    const pair = (model: string, y: number, animation?: false) =>
      [-1, 1].map((side) => ({
        model,
        animation,
        position: [9, y, a[2] + 0.7 * side] as Vec3,
        scale: [side, 1, 1] as Vec3,
      }));
    const pack = await bakeHouse({ lights: [lamp('lamp', [6, 4, a[2]])] });
    const pose = { position: [5.13, 2.4, a[2] + 0.07] as Vec3, lookAt: b };
    const lists = [pair('rising.glb', 2, false), pair('rising.glb', 1), pair('rising.glb', 1, false)];
    const { tally, differing } = await (await open()).picturesOf(pack, { backend, world: { baseUrl } }, pose, lists);
    expectPixelExact(tally);
    expect(differing[1]).toBeLessThan(differing[2] / 20);
  });

  test('a lamp with no shadows lights its own side of a wall, and no voxel or prop on the other', async () => {
    const model = modelFromPlan(
      `
      #######
      #l # r#
      #  #  #
      #  #  #
      #  e  #
      #######`,
      { scale: 2 },
    );
    const { l, r, e } = model.places;
    const pack = await bakeModel(
      model,
      { props: [prop('ball.glb', [10.5, e[1] - 0.5, 6.2])] },
      { readFile: readFrom(MODELS) },
    );
    // From here the end of the wall fills the middle of the picture, and the passage is out of it.
    const pose = { position: [e[0], e[1], e[2] - 0.1] as Vec3, lookAt: [e[0], e[1], 0] as Vec3 };
    const lights = [
      { position: l, range: 12 },
      { position: r, range: 60 },
      { position: l, range: 12, type: 'spot' as const, direction: [1, -0.3, 0] as Vec3, angle: 70 },
    ];
    const changed = await (await open()).halvesLit(pack, { backend, world: { baseUrl } }, pose, lights);
    const isLit = changed.map((halves) => halves.map((pixels) => (pixels > 50 ? 'lit' : pixels)));
    expect(isLit).toEqual([
      ['lit', 0],
      [0, 'lit'],
      ['lit', 0],
    ]);
  });

  test('no shader compiles as lamps switch and models come and go, and their buffers are freed', async () => {
    const props = [prop('chair.glb', onFloor(b)), prop('crate.glb', onFloor(b)), prop('ball.glb', onFloor(t))];
    const EMPTY_ROOM = { position: s, lookAt: onFloor(a) };
    const poses = [ALONG, EMPTY_ROOM, FAR_ROOM, ALONG, EMPTY_ROOM, FAR_ROOM, ALONG];
    const stops = await (await open()).compilesAt(await bakeHouse({ ...FURNISHED, props }), baseUrl, backend, poses);
    expect(stops.map(({ models }) => models)).toEqual([2, 0, 1, 2, 0, 1, 2]);
    expect(stops.map(({ lights }) => lights)).toEqual([2, 1, 0, 2, 1, 0, 2]);
    expect(stops[0].compiles).toBeGreaterThan(0);
    expect(stops.slice(1).map(({ compiles }) => compiles)).toEqual([0, 0, 0, 0, 0, 0]);
    expect(stops[6].geometries).toBe(stops[0].geometries);
  });
});

test('5,000 chairs take one draw call a material', async () => {
  const page = await open();
  const chairs = Array.from({ length: 5000 }, (_, at) =>
    prop('chair.glb', [b[0] - at / 1000, 1, b[2]], { scale: [0.2, 0.2, 0.2] }),
  );
  const callsWith = async (props: typeof chairs) =>
    (await page.visit(await bakeHouse({ props }), { world: { baseUrl } }, [ALONG])).tally.mostDrawCalls;
  expect((await callsWith(chairs)) - (await callsWith([]))).toBe(2);
});
