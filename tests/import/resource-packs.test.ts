import { encode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import {
  type ResourcePack,
  applyLevelFile,
  applyResourcePacks,
  bake,
  readSource,
  sourceFromLevel,
} from '../../src/bake/index.js';
import { DIRECTIONS, placeElement, project } from '../../src/import/resource-pack/faces.js';
import { readTexture } from '../../src/import/resource-pack/texture.js';
import { openLevel } from '../../src/level/index.js';
import { normalOf } from '../../src/mesh/block-models.js';
import { BLOCK_TEXTURES, FIRST_BLOCK_TILE, decodeBlockTextures } from '../../src/pack/block-textures.js';
import { type Vec3, vec3 } from '../../src/voxels/box.js';
import { occludes } from '../../src/voxels/materials.js';
import { refusal } from './files.js';
import {
  BLUE,
  CLEAR,
  CROSS,
  GREEN,
  RED,
  WHITE,
  block,
  boxElement,
  build,
  packOf,
  plain,
  png,
  schematic,
} from './resource-pack.js';

const QUARTERS = png(RED, GREEN, BLUE, WHITE);
const [WEST, TOP, NORTH, SOUTH] = [0, 3, 4, 5];

/** Applies packs to a row of blocks, and gives their materials and the pixels of any tile. */
async function textured(cells: string[], ...packs: ResourcePack[]) {
  const model = await applyResourcePacks(await build(cells), packs);
  const bytes = model.attachments!.get(BLOCK_TEXTURES);
  const textures = bytes && decodeBlockTextures(bytes);
  const pixelsOf = (tile = -1) =>
    [0, 4, 8, 12].map((at) => [...textures!.tiles[tile - FIRST_BLOCK_TILE].subarray(at, at + 4)]);
  return { model, textures, pixelsOf, blocks: cells.map((_, x) => model.materials[model.voxels.get(x, 0, 0)]) };
}

describe('models', () => {
  test('a block state chooses and turns a model, which takes its elements and textures from its parents', async () => {
    const column = { ...boxElement([0, 0, 0], [16, 16, 16], { texture: '#side' }) };
    column.faces = { ...column.faces, up: { texture: '#end' }, down: { texture: '#end' } };
    const { blocks, pixelsOf } = await textured(
      ['oak_log[axis=y]', 'oak_log[axis=z]', 'oak_log'],
      packOf({
        'blockstates/oak_log.json': {
          variants: { 'axis=z': [{ model: 'minecraft:block/log', x: 90 }], 'axis=y': { model: 'block/log' } },
        },
        'models/block/log.json': '\uFEFF{ "parent": "block/column", /* bark */ "textures": { "bark": "block/bark" } }',
        'models/block/column.json': { textures: { side: '#bark', end: { sprite: 'block/rings' } }, elements: [column] },
        'textures/block/bark.png': plain(GREEN),
        'textures/block/rings.png': plain(RED),
      }),
    );
    const colors = blocks.map(({ tiles }) => [TOP, NORTH].map((side) => pixelsOf(tiles![side])[0]));
    expect(colors).toEqual([
      [RED, GREEN],
      [GREEN, RED],
      [RED, GREEN],
    ]);
    expect(blocks.map(occludes)).toEqual([true, true, true]);
  });

  test('a texture turns with its model or its face, unless it is locked', async () => {
    const turnedFace = [boxElement([0, 0, 0], [16, 16, 16], { rotation: 90 })];
    const mirrored = [boxElement([0, 0, 0], [16, 16, 16], { uv: [16, 0, 0, 16] })];
    const { blocks, pixelsOf } = await textured(
      ['stone', 'dirt', 'sand', 'clay', 'gravel'],
      packOf({
        ...block('stone', QUARTERS),
        ...block('dirt', QUARTERS, undefined, { y: 90 }),
        ...block('sand', QUARTERS, undefined, { y: 90, uvlock: true }),
        ...block('clay', QUARTERS, turnedFace),
        ...block('gravel', QUARTERS, mirrored),
      }),
    );
    const [upright, clockwise] = [
      [RED, GREEN, BLUE, WHITE],
      [BLUE, RED, WHITE, GREEN],
    ];
    expect(blocks.map(({ tiles }) => pixelsOf(tiles![TOP]))).toEqual([
      upright,
      clockwise,
      upright,
      clockwise,
      [GREEN, RED, WHITE, BLUE],
    ]);
  });

  test('in every placement, faces point out of their box, and locked textures lie as on a plain cube', () => {
    const element = boxElement([1, 2, 3], [9, 13, 15]);
    for (const x of [0, 90, 180, 270])
      for (const y of [0, 90, 180, 270]) {
        const { box, faces } = placeElement(element, { x, y, uvlock: true });
        expect(faces.map(({ side }) => DIRECTIONS[side]).toSorted()).toEqual(DIRECTIONS.toSorted());
        for (const { corners, uv, side } of faces) {
          const outwards = vec3((axis) => (axis === side >> 1 ? 2 * (side & 1) - 1 : 0));
          expect(normalOf({ corners: corners.flat() }).map((value) => value + 0)).toEqual(outwards);
          expect(corners[0][side >> 1]).toBe(box![(side >> 1) + 3 * (side & 1)]);
          expect(uv).toEqual(corners.map((corner) => project(side, corner)));
        }
      }
  });

  test('the parts of a multipart block follow its properties', async () => {
    const arm = (y: number) => ({ model: 'block/arm', y, uvlock: true });
    const { blocks } = await textured(
      ['oak_fence[north=true,east=false]', 'oak_fence[north=false,east=true,west=true]'],
      packOf({
        ...block('post', plain(RED), [boxElement([6, 0, 6], [10, 16, 10])]),
        'models/block/arm.json': { textures: { all: 'block/post' }, elements: [boxElement([7, 6, 0], [9, 9, 6])] },
        'blockstates/oak_fence.json': {
          multipart: [
            { apply: { model: 'block/post' } },
            { when: { north: true }, apply: arm(0) },
            { when: { AND: [{ east: 'low|true' }, { OR: [{ west: '!false' }] }] }, apply: arm(90) },
          ],
        },
      }),
    );
    expect(blocks.map(({ shape }) => shape![1])).toEqual([
      [7, 6, 0, 9, 9, 6],
      [10, 6, 7, 16, 9, 9],
    ]);
    expect(blocks.map(({ shape, collisionHeight }) => [shape!.length, collisionHeight])).toEqual([
      [2, 1.5],
      [2, 1.5],
    ]);
  });

  test('a tinted overlay is drawn into the tile under it', async () => {
    const overlay = { ...boxElement([0, 0, 0], [16, 16, 16]), faces: { north: { texture: '#over', tintindex: 0 } } };
    const { blocks, pixelsOf } = await textured(
      ['grass_block'],
      packOf({
        ...block('grass_block', plain(RED)),
        'models/block/grass_block.json': {
          textures: { all: 'block/grass_block', over: 'block/over' },
          elements: [boxElement([0, 0, 0], [16, 16, 16]), overlay],
        },
        'textures/block/over.png': png(WHITE, WHITE, CLEAR, CLEAR),
      }),
    );
    const plains = [0x91, 0xbd, 0x59, 255];
    expect([NORTH, SOUTH].map((side) => pixelsOf(blocks[0].tiles![side]))).toEqual([
      [plains, plains, RED, RED],
      [RED, RED, RED, RED],
    ]);
    expect(occludes(blocks[0])).toBe(true);
  });

  test('a block occludes only if its model is a whole cube that cannot be seen through', async () => {
    const rename = (files: object) =>
      Object.fromEntries(
        Object.entries(files).map(([path, file]) => [path.startsWith('blockstates') ? `mod:${path}` : path, file]),
      );
    const { blocks } = await textured(
      ['stone', 'dirt', 'sand', 'mod:thing', 'mod:shelf', 'lava'],
      packOf({
        ...block('stone', png(RED, RED, RED, CLEAR)),
        ...block('dirt', plain([9, 9, 9, 100])),
        ...block('sand', plain(RED), [boxElement([0, 0, 0], [16, 15, 16])]),
        ...rename(block('thing', png(RED, CLEAR, RED, CLEAR), CROSS)),
        ...rename(block('shelf', plain(RED))),
        'textures/block/lava_still.png': plain(RED),
      }),
    );
    expect(blocks.map(occludes)).toEqual([false, false, false, false, true, false]);
    expect(blocks.map(({ kind }) => kind)).toEqual(['cutout', 'translucent', 'opaque', 'cutout', 'opaque', 'cutout']);
    expect(blocks[3]).toMatchObject({
      solid: false,
      model: { length: 4, 0: { corners: [16, 0, 0, 0, 0, 16, 16, 16, 0, 0, 16, 16] } },
    });
  });

  test('a model never reaches out of its voxel', async () => {
    const { blocks } = await textured(
      ['stone'],
      packOf(block('stone', plain(RED), [boxElement([-8, 0, 4], [12, 30, 12])])),
    );
    const corners = blocks[0].model!.flatMap((quad) => quad.corners);
    expect([Math.min(...corners), Math.max(...corners), occludes(blocks[0])]).toEqual([0, 16, false]);
  });
});

describe('a pack with no models', () => {
  const pack = packOf({
    'textures/block/oak_log.png': plain(GREEN),
    'textures/block/oak_log_top.png': plain(RED),
    'textures/block/oak_planks.png': plain(BLUE),
    'textures/block/poppy.png': png(RED, CLEAR, RED, CLEAR),
    'textures/block/oak_leaves.png': png(WHITE, CLEAR, WHITE, WHITE),
  });

  test('lays its textures over our shapes, and what it lacks keeps its colour', async () => {
    const cells = ['oak_log[axis=x]', 'oak_stairs[facing=east]', 'poppy', 'oak_leaves', 'stone'];
    const [{ blocks, pixelsOf }, { materials }] = [await textured(cells, pack), await build(cells)];
    expect([WEST, TOP].map((side) => pixelsOf(blocks[0].tiles![side])[0])).toEqual([RED, GREEN]);
    expect([blocks[1].shape, pixelsOf(blocks[1].tiles![TOP])[0]]).toEqual([materials[2].shape, BLUE]);
    expect(blocks[2].model!.map(({ tile }) => pixelsOf(tile)[0])).toEqual([RED, RED, RED, RED]);
    expect(pixelsOf(blocks[3].tiles![TOP])[0]).toEqual([0x77, 0xab, 0x2f, 255]);
    expect(blocks[4]).toEqual(materials[5]);
  });

  test("dresses a mod's block whose parent model is in the game's jar", async () => {
    const mod = packOf({
      'mod:blockstates/ore.json': { variants: { '': { model: 'mod:block/ore' } } },
      'mod:models/block/ore.json': { parent: 'minecraft:block/cube_all', textures: { all: 'mod:block/ores/tin' } },
      'mod:textures/block/ores/tin.png': plain(BLUE),
    });
    const { blocks, pixelsOf } = await textured(['mod:ore'], mod);
    expect(pixelsOf(blocks[0].tiles![TOP])[0]).toEqual(BLUE);
  });
});

describe('files', () => {
  test('packs stack with the last on top, and only the textures in use are stored', async () => {
    const lower = packOf({ ...block('stone', plain(RED)), ...block('dirt', plain(RED)), ...block('sand', QUARTERS) });
    const { blocks, pixelsOf, textures } = await textured(
      ['stone', 'dirt'],
      lower,
      packOf({ 'textures/block/dirt.png': plain(BLUE) }),
    );
    expect(blocks.map(({ tiles }) => pixelsOf(tiles![TOP])[0])).toEqual([RED, BLUE]);
    expect(textures!.tiles).toHaveLength(2);
  });

  test('an animation keeps its order and its times', async () => {
    const { textures, pixelsOf } = await textured(
      ['stone'],
      packOf({
        ...block('stone', png(RED, RED, RED, RED, GREEN, GREEN, GREEN, GREEN, BLUE, BLUE, BLUE, BLUE)),
        'textures/block/stone.png.mcmeta': { animation: { frametime: 2, frames: [2, { index: 0, time: 4 }] } },
      }),
    );
    const [{ frames, frameTime }] = textures!.animations;
    expect([frameTime, frames.map((tile) => pixelsOf(tile)[0])]).toEqual([100, [BLUE, RED, RED]]);
  });

  test('every kind of PNG gives the same pixels', () => {
    const images = [
      {
        data: Uint8Array.of(0x40, 0x80),
        depth: 1,
        channels: 1,
        palette: [
          [0, 0, 0],
          [255, 255, 255],
        ],
      },
      { data: Uint8Array.of(0x0f, 0xf0), depth: 4, channels: 1 },
      { data: Uint8Array.of(0, 255, 255, 255, 255, 255, 0, 255), channels: 2 },
      { data: Uint16Array.from([0, 1, 1, 0].flatMap((on) => Array(3).fill(on * 65_535))), depth: 16, channels: 3 },
    ] as const;
    const black = [0, 0, 0, 255];
    for (const image of images) {
      const { frames } = readTexture(
        encode({ width: 2, height: 2, ...(image as object as { data: Uint8Array }) }),
        undefined,
      );
      expect([...frames[0].data]).toEqual([black, WHITE, WHITE, black].flat());
    }
  });

  test('a damaged file costs only its own block, and is named', async () => {
    const { model, blocks } = await textured(
      ['stone', 'dirt', 'sand', 'clay', 'gravel'],
      packOf({
        ...block('stone', QUARTERS.slice(0, 40)),
        ...block('dirt', plain(RED)),
        'models/block/dirt.json': '{ "parent": ',
        ...block('sand', plain(RED), [{ from: [0, 0], faces: {} }]),
        ...block('clay', plain(RED)),
        'models/block/clay.json': { parent: 'block/clay' },
        ...block('gravel', plain(RED)),
      }),
    );
    expect(blocks.map(({ tiles }) => !!tiles)).toEqual([false, true, true, true, true]);
    expect(model.warnings.map((line) => /stone\.png|dirt\.json|minecraft:sand/.exec(line)?.[0])).toEqual([
      'stone.png',
      'dirt.json',
      'minecraft:sand',
    ]);
  });

  test('what is no pack is refused by name, and a pack that fits nothing is a warning', async () => {
    const model = await build(['stone']);
    for (const files of [QUARTERS, packOf({}).files])
      expect((await refusal(applyResourcePacks(model, [{ name: 'a.zip', files }]))).message).toMatch(
        /^a\.zip: is not a resource pack/,
      );
    const old = await applyResourcePacks(model, [packOf({ 'textures/blocks/stone.png': QUARTERS })]);
    expect(old.warnings).toEqual([expect.stringContaining('no texture fits')]);
  });

  test("a level file's packs lie under those of the options, and a colour in it replaces a texture", async () => {
    const files: Record<string, Uint8Array> = {
      'a.schem': await schematic(['stone', 'dirt', 'sand']),
      'a.zip': packOf({ ...block('stone', plain(RED)), ...block('dirt', plain(RED)), ...block('sand', plain(RED)) })
        .files,
    };
    const file = { voxels: 'a.schem', resourcePacks: ['a.zip'], materials: { sand: { color: '#123456' } } };
    const { materials } = await readSource(
      new TextEncoder().encode(JSON.stringify(file)),
      'a.level.json',
      async (path) => files[path],
      {
        resourcePacks: [packOf({ 'textures/block/dirt.png': plain(BLUE) })],
      },
    );
    expect(materials.slice(1).map(({ color, tiles }) => [color, !!tiles])).toEqual([
      [0xff0000, true],
      [0x0000ff, true],
      [0x123456, false],
    ]);
  });

  test('a pack that is baked again with another resource pack has none of the first one left', async () => {
    const { model } = await textured(
      ['stone', 'dirt'],
      packOf({ ...block('stone', plain(RED)), ...block('dirt', plain(RED)) }),
    );
    const level = await openLevel(await bake(model, { threads: 1 }));
    const again = await applyResourcePacks(await sourceFromLevel(level), [packOf(block('dirt', plain(BLUE)))]);
    const rebaked = await openLevel(await bake(again, { threads: 1 }));
    expect(rebaked.materials.map(({ tiles }) => tiles?.[0])).toEqual([undefined, undefined, FIRST_BLOCK_TILE]);
    expect([...decodeBlockTextures(await rebaked.readAttachment(BLOCK_TEXTURES)).tiles[0].subarray(0, 4)]).toEqual(
      BLUE,
    );
    await Promise.all([level.dispose(), rebaked.dispose()]);
  });
});

describe('block states', () => {
  const cells = [
    'oak_log[axis=y]',
    'oak_log[axis=x]',
    'oak_slab[type=top,waterlogged=true]',
    'oak_slab[type=top]',
    'oak_slab[type=bottom]',
  ];

  async function placed(material: string, variant?: number) {
    const edit = { min: [0, 1, 0] as Vec3, max: [1, 2, 1] as Vec3, material, variant };
    const { voxels, materials, warnings } = applyLevelFile(await build(cells), { voxels: '', edits: [edit] });
    return warnings[0] ?? materials[voxels.get(0, 1, 0)].state;
  }

  test('an edit names a state, and its variant still counts only shapes', async () => {
    expect(await placed('minecraft:oak_log[axis=x]')).toBe('axis=x');
    expect(await placed('oak_slab[type=top]')).toBe('type=top');
    expect(await placed('oak_slab[ waterlogged=true ]')).toBe('type=top,waterlogged=true');
    expect([await placed('oak_slab', 1), await placed('oak_log', 1)]).toEqual(['type=bottom', 'axis=y']);
    expect(await placed('oak_log[axis=z]')).toMatch(
      /no material "oak_log\[axis=z\]".*did you mean "oak_log\[axis=[xy]\]"/,
    );
  });

  test('an override with a state changes only the blocks that have it', async () => {
    const { materials } = applyLevelFile(await build(cells), {
      voxels: '',
      materials: { 'oak_slab[type=top]': { emissive: 9 } },
    });
    expect(materials.filter(({ emissive }) => emissive > 0).map(({ state }) => state)).toEqual([
      'type=top,waterlogged=true',
      'type=top',
    ]);
  });
});
