import { encode } from 'fast-png';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Vec3 } from '../../../src/voxels/box.js';
import { AIR_MATERIAL, createMaterial } from '../../../src/voxels/materials.js';
import { type Remote, useBrowser } from '../../support/browser.js';
import type { Backend, Shot } from './materials.page.js';

type Page = typeof import('./materials.page.js');

const browser = useBrowser({ webgpu: true });
const SIZE = 128;
const onTop = (tile: number) => [-1, -1, -1, tile, -1, -1];
const materials = [
  AIR_MATERIAL,
  createMaterial('stone', 0x808080),
  createMaterial('lamp', 0xff4010, { emissive: 15 }),
  createMaterial('glass', 0x0000ff, { kind: 'translucent', opacity: 0.5 }),
  createMaterial('tiled', 0x808080, { tiles: onTop(1) }),
  createMaterial('grating', 0x808080, { kind: 'cutout', tiles: [2, 2, 2, 2, 2, 2] }),
  createMaterial('white', 0xffffff),
];
const [STONE, LAMP, GLASS, TILED, GRATING, WHITE] = [1, 2, 3, 4, 5, 6];

const floor = (material = STONE): Shot['fills'] => [[[0, 0, 0], [16, 1, 16], material]];
const pillar: Shot['fills'] = [...floor(), [[6, 1, 6], [8, 5, 10], STONE]];
const cellar: Pick<Shot, 'fills' | 'from'> = {
  fills: [
    [[-1, 0, -1], [17, 6, 17], STONE],
    [[0, 1, 0], [16, 5, 16], 0],
  ],
  from: 4.5,
};

/** Tile 0 is blue. Tile 1 is red in its top half and green below. Tile 2 is white, with a hole for its left half. */
const texel = (tile: number, x: number, y: number) =>
  [[0, 0, 255, 255], y < 8 ? [255, 0, 0, 255] : [0, 255, 0, 255], x < 8 ? [0, 0, 0, 0] : [255, 255, 255, 255]][tile];

function image(...tiles: number[]) {
  const width = 16 * tiles.length;
  const texels = Array.from({ length: width * 16 }, (_, at) =>
    texel(tiles[(at % width) >> 4], at % 16, Math.floor(at / width)),
  );
  return encode({ width, height: 16, data: Uint8Array.from(texels.flat()) });
}

const atlas = () => ({ textures: { atlas: browser.serve('atlas.png', image(0, 1, 2)), tileSize: 16 } });
const near = (...color: number[]) => color.map((channel) => expect.closeTo(channel, -0.7));

describe.each<Backend>(['webgl', 'webgpu', 'webgpu-on-webgl'])('%s', (backend) => {
  let page: Remote<Page>;
  beforeAll(async () => {
    page = await browser.load<Page>(new URL('materials.page.ts', import.meta.url));
    await page.start(backend);
  });

  /** Renders, and gives the colour over a point of the floor plan. */
  async function shoot(shot: Omit<Shot, 'materials'>) {
    const { pixels, errors } = await page.shoot({ materials, ...shot });
    const pixel = (at: number) => Math.floor(SIZE * ((at - 8) / (shot.span ?? 16) + 0.5));
    const at = (x: number, z: number) => [...pixels.subarray(4 * (pixel(x) + SIZE * pixel(z))).subarray(0, 3)];
    return Object.assign(at, { pixels, errors });
  }

  test('with no lights, the sky shows true colours, corners are darker, and glass tints what is behind it', async () => {
    const at = await shoot({ fills: [...pillar, [[12, 1, 12], [14, 2, 14], GLASS]] });
    expect(at(2, 2)).toEqual(near(128, 128, 128));
    expect(at(5.95, 8)[0]).toBeLessThan(108);
    expect(at(13, 13)[2]).toBeGreaterThan(180);
    expect(at(13, 13)[0]).toSatisfy((red: number) => red > 50 && red < 100);
  });

  test('a sealed room is dim but not black, and the light floor and the sky are live', async () => {
    expect((await shoot(cellar))(8, 8)).toEqual(near(78, 78, 78));
    expect((await shoot({ ...cellar, live: { lightFloor: 0 } }))(8, 8)).toEqual([0, 0, 0]);
    expect((await shoot({ fills: floor(), live: { skyBrightness: 0 } }))(8, 8)).toEqual(near(78, 78, 78));
  });

  test('a lamp glows and lights the room in its colour, or in white', async () => {
    const shot = { ...cellar, fills: [...cellar.fills, [[8, 1, 8], [9, 2, 9], LAMP]] as Shot['fills'] };
    const coloured = await shoot({ ...shot, options: { lightFloor: 0 } });
    expect(coloured(8.5, 8.5)[0]).toBe(255);
    const [red, , blue] = coloured(11, 8.5);
    expect(red).toBeGreaterThan(blue + 40);
    expect(red).toBeGreaterThan(coloured(14, 8.5)[0] + 15);
    const white = await shoot({ ...shot, options: { lightFloor: 0 }, live: { colouredLight: false } });
    expect(white(11, 8.5)).toEqual(near(red, red, red));
  });

  test('each voxel of a merged face has one tone of its own', async () => {
    const at = await shoot({ fills: floor(), options: { toneVariation: 0.2 } });
    const row = Array.from({ length: 16 }, (_, x) => x);
    expect(row.map((x) => at(x + 0.1, 3.1))).toEqual(row.map((x) => at(x + 0.9, 3.9)));
    expect(new Set(row.map((x) => at(x + 0.5, 3.5)[0])).size).toBeGreaterThan(6);
  });

  test('with multisampling, the border between two colours of one quad is smooth', async () => {
    const fills: Shot['fills'] = [...floor(), [[9, 0, 0], [16, 1, 16], WHITE]];
    // The border runs through the middle of a column of pixels, which must be half of each in linear light.
    const at = await shoot({ fills, span: SIZE / 7.5, multisampled: true });
    expect([at(8.85, 8), at(9, 8), at(9.15, 8)]).toEqual([
      near(128, 128, 128),
      near(205, 205, 205),
      near(255, 255, 255),
    ]);
  });

  test.each(['directional', 'spot', 'point'] as const)('a %s light casts a shadow, with no acne', async (light) => {
    const at = await shoot({ fills: pillar, light });
    const lit = Array.from({ length: 100 }, (_, step) => at(2 + step / 8, 3)[0]);
    expect(Math.max(...lit.slice(1).map((red, step) => Math.abs(red - lit[step])))).toBeLessThan(3);
    expect(at(10, 3)[0]).toSatisfy((red: number) => red > 115 && red < 155);
    expect(at(10, 8)[0]).toSatisfy((red: number) => red > 70 && red < at(10, 3)[0] - 15);
  });

  test('no light leaks from a bulb in a sealed corridor', async () => {
    const fills: Shot['fills'] = [...floor(), [[5, 0, -9], [11, 6, 20], STONE], [[6, 1, -8], [10, 5, 19], 0]];
    const options = { lightFloor: 0, skyBrightness: 0 };
    for (const bulb of [
      [8, 2, 8],
      [6.4, 3.7, 3.3],
    ] as Vec3[]) {
      expect((await shoot({ fills, options, bulb, from: 4.5 }))(8, 8)[0]).toBeGreaterThan(100);
      const { pixels } = await shoot({ fills, options, bulb });
      expect(pixels.filter((value, at) => at % 4 === 0 && value > 0).length).toBe(0);
    }
  });

  test('fog covers voxels', async () => {
    expect((await shoot({ fills: floor(), fog: 0x00ff00 }))(8, 8)).toEqual([0, 255, 0]);
  });

  test.each(['standard', 'basic', 'extended', 'extended-later'] as const)(
    'a %s material keeps light and occlusion, and follows the settings',
    async (base) => {
      const at = await shoot({ fills: pillar, base });
      expect(at(2, 2)).toEqual(near(128, 128, 0));
      expect(at(5.95, 8)[0]).toBeLessThan(108);
      const atNight = await shoot({ fills: pillar, base, live: { skyBrightness: 0 } });
      expect(atNight(2, 2)[0]).toBeLessThan(90);
    },
  );

  test("a material's own map repeats once a voxel", async () => {
    const at = await shoot({ fills: floor(), base: 'mapped' });
    expect([at(3.25, 5), at(3.75, 5), at(9.25, 5)]).toEqual([near(128, 0, 0), near(0, 128, 0), near(128, 0, 0)]);
  });

  test('a tile repeats over a merged face, from an atlas or from files', async () => {
    const fromAtlas = await shoot({ fills: floor(TILED), options: atlas() });
    for (const z of [0, 7, 15])
      expect([fromAtlas(z, z + 0.25), fromAtlas(z, z + 0.75)]).toEqual([near(255, 0, 0), near(0, 255, 0)]);
    const [baseUrl] = [0, 1, 2].map((tile) => browser.serve(`tiles/${tile}.png`, image(tile)));
    const options = { textures: { tiles: ['0.png', '1.png', '2.png'] }, baseUrl };
    expect((await shoot({ fills: floor(TILED), options })).pixels).toEqual(fromAtlas.pixels);
  });

  test('far away a tile blends into its own mean, and up close the filter is live', async () => {
    const far = await shoot({ fills: floor(TILED), options: atlas(), span: 256 });
    expect(far(8, 8)).toEqual(near(188, 188, 0));
    const close = { fills: floor(TILED), options: atlas(), span: 1 };
    expect((await shoot(close))(8, 8.01)).toEqual(near(255, 0, 0));
    expect((await shoot({ ...close, live: { textureFilter: 'linear' } }))(8, 8.01)[1]).toBeGreaterThan(100);
  });

  test('the eye and the light both pass through the holes of a cut-out', async () => {
    const at = await shoot({
      fills: [...floor(), [[0, 8, 4], [4, 9, 12], GRATING]],
      options: atlas(),
      light: 'directional',
    });
    expect(at(1.75, 8)[0]).toBeGreaterThan(230);
    expect(at(1.25, 8)[0]).toBeLessThan(145);
    // The top is 8 voxels above the floor, so its stripes fall 8 voxels to the east.
    expect(at(10.25, 8)[0]).toBeGreaterThan(at(10.75, 8)[0] + 25);
  });

  test('textures that cannot be had are reported, and colours are drawn', async () => {
    const notAnImage = await shoot({
      fills: floor(TILED),
      options: { textures: { atlas: browser.serve('page.png', '<html>'), tileSize: 16 } },
    });
    expect(notAnImage.errors).toEqual([expect.stringContaining('page.png: cannot load the texture')]);
    expect(notAnImage(8, 8)).toEqual(near(128, 128, 128));
    const tooFew = await shoot({ fills: floor(TILED), options: { textures: { tiles: ['only.png'] } } });
    expect(tooFew.errors).toEqual(['a material uses tile 1, but the textures have 1 tiles']);
  });

  test('a model takes baked light as voxels do', async () => {
    expect((await shoot({ ...cellar, prop: [0, 0, 0, 0] }))(2, 2)).toEqual(near(160, 160, 160));
    expect((await shoot({ ...cellar, prop: [255, 0, 0, 0] }))(2, 2)).toEqual(near(255, 160, 160));
  });

  if (backend !== 'webgl') return;

  test('the picture is the same after a lost context', async () => {
    const shot = { fills: [...pillar, ...floor(TILED)], options: atlas(), light: 'directional' as const };
    expect((await shoot({ ...shot, loseContext: true })).pixels).toEqual((await shoot(shot)).pixels);
  });

  test('nothing of WebGPU is fetched', async () => {
    const fetched = await page.fetchedModules();
    expect(fetched).toContainEqual(expect.stringContaining('glsl-shading'));
    expect(fetched.filter((name) => /webgpu|tsl|node-shading/.test(name))).toEqual([]);
  });
});

test('a WebGPU renderer that is imported after the materials were made draws them too', async () => {
  const page = await browser.load<Page>(new URL('materials.page.ts', import.meta.url));
  expect(await page.startLate()).toEqual(near(117, 117, 117));
});
