import { beforeAll, expect, test } from 'vitest';
import { applyResourcePacks, bake } from '../../../src/bake/index.js';
import { BLUE, CLEAR, CROSS, GREEN, RED, type Rgba, block, build, packOf, png } from '../../import/resource-pack.js';
import { useBrowser } from '../../support/browser.js';

type Page = typeof import('./resource-packs.page.js');

const browser = useBrowser({ webgpu: true });
const KINDS = 600;
let pack: Uint8Array;

/** Each kind of block has its own pattern of red, green and blue quarters, or shares it with a few far from it. */
const quartersOf = (kind: number) => [1, 3, 9, 27].map((place) => [RED, GREEN, BLUE][Math.floor(kind / place) % 3]);

beforeAll(async () => {
  const wall = (y: number) => Array.from({ length: 32 }, (_, x) => `mod_${(x + 32 * y) % KINDS}`);
  const inFront = (y: number) =>
    Array.from({ length: 32 }, (_, x) => (y === 0 && ['poppy', 'air', 'magma_block'][x]) || 'air');
  const files = {
    ...Object.assign({}, ...Array.from({ length: KINDS }, (_, kind) => block(`mod_${kind}`, png(...quartersOf(kind))))),
    ...block('poppy', png(BLUE, BLUE, CLEAR, CLEAR), CROSS),
    ...block('magma_block', png(...[RED, GREEN].flatMap((color) => Array<Rgba>(4).fill(color)))),
    'textures/block/magma_block.png.mcmeta': { animation: { frametime: 2 } },
  };
  const model = await build(Array.from({ length: 32 }, (_, y) => [...wall(y), ...inFront(y)]).flat(), [32, 32, 2]);
  const textured = await applyResourcePacks(model, [packOf(files)]);
  textured.materials = textured.materials.map((material) => ({ ...material, emissive: 0 }));
  pack = await bake(textured, { threads: 1, onWarning: () => {} });
});

test.each(['webgl', 'webgpu'] as const)(
  'under %s, 600 tiles, a crossed plant and an animation are drawn',
  async (backend) => {
    const page = await browser.load<Page>(new URL('resource-packs.page.ts', import.meta.url));
    const { frames, hit, differing } = await page.lookAtWall(pack, { backend });
    /** The pure colour that is nearest to each quarter of a voxel's face. */
    const shown = (x: number, y: number, frame = 0) =>
      [0, 3, 3 * 128, 3 * 128 + 3].map((offset) => {
        const channels = [...frames[frame].subarray(4 * (4 * x + 4 * 128 * (31 - y) + offset)).subarray(0, 3)];
        return channels.map((channel) => (channel > Math.max(...channels) / 2 ? 255 : 0)).concat(255);
      });
    for (let cell = 4; cell < 32 * 32; cell++)
      expect(shown(cell % 32, cell >> 5), `cell ${cell}`).toEqual(quartersOf(cell % KINDS));
    expect(shown(0, 0)).toEqual([BLUE, BLUE, RED, RED]);
    expect(new Set([0, 1].map((frame) => shown(2, 0, frame)[0]).map(String))).toEqual(
      new Set([RED, GREEN].map(String)),
    );
    expect([hit, differing]).toEqual([{ voxel: [0, 0, 1], z: expect.closeTo(1.75), name: 'minecraft:poppy' }, 0]);
  },
);
