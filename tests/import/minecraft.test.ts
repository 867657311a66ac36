import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readVoxels } from '../../src/import/read-voxels.js';
import type { Vec3 } from '../../src/voxels/box.js';
import { int, litematicTags, mceditTags, namesOf, nbtFile, region, spongeTags, structureTags } from './files.js';

const read = async (tags: object, compression?: null) => readVoxels(await nbtFile(tags, compression), 'BUILD.VOX');

const WRITERS: [format: string, tags: (size: Vec3, cells: string[]) => object][] = [
  ['sponge', (size, cells) => spongeTags(size, cells, 1)],
  ['sponge', (size, cells) => spongeTags(size, cells, 2)],
  ['sponge', (size, cells) => spongeTags(size, cells, 3)],
  ['litematic', (size, cells) => litematicTags(region([0, 0, 0], size, cells))],
  ['structure', structureTags],
];

describe('Minecraft formats', () => {
  it.each(WRITERS)('reads every cell of a %s file, whatever its name (%#)', async (format, tagsOf) => {
    const sizes = fc.tuple(
      fc.integer({ min: 1, max: 70 }),
      fc.integer({ min: 1, max: 3 }),
      fc.integer({ min: 1, max: 4 }),
    );
    const property = fc.asyncProperty(
      sizes,
      fc.integer({ min: 2, max: 300 }),
      fc.boolean(),
      async (size, kinds, gzip) => {
        const cells: string[] = [];
        const expected: Record<string, string> = {};
        for (let y = 0; y < size[1]; y++)
          for (let z = 0; z < size[2]; z++)
            for (let x = 0; x < size[0]; x++) {
              const kind = (1 + cells.length * 307) % kinds;
              cells.push(kind === 0 ? 'minecraft:air' : `mod:block${kind}`);
              if (kind !== 0) expected[[x, y, z].join()] = `mod:block${kind}`;
            }
        const result = await read(tagsOf(size, cells), gzip ? undefined : null);
        expect(result.format).toBe(format);
        expect(namesOf(result)).toEqual(expected);
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 15, examples: [[[70, 3, 4], 300, true]] });
  });

  it('joins the regions of a litematic: a negative size does not mirror, and air erases nothing', async () => {
    const regions = [
      region([0, 0, 0], [-3, 1, 1], ['stone', 'dirt', 'glass']),
      region([0, 0, 0], [2, -1, 1], ['minecraft:air', 'sand']),
    ];
    expect(namesOf(await read(litematicTags(...regions)))).toEqual({
      '-2,0,0': 'minecraft:stone',
      '-1,0,0': 'minecraft:dirt',
      '0,0,0': 'minecraft:glass',
      '1,0,0': 'minecraft:sand',
    });
  });

  it('reads a sparse structure with the first of its palettes', async () => {
    const palettes = ['oak_planks', 'birch_planks'].map((Name) => [{ Name }, { Name: 'minecraft:structure_void' }]);
    const blocks = [
      { pos: [2999, 0, 1].map(int), state: int(0), nbt: { Items: [{ id: 'x' }] } },
      { pos: [0, 0, 0].map(int), state: int(1) },
    ];
    const result = await read({ DataVersion: int(3700), size: [3000, 3000, 3000].map(int), palettes, blocks });
    expect(namesOf(result)).toEqual({ '2999,0,1': 'minecraft:oak_planks' });
  });

  it('reads numeric ids with their data values and extra bits', async () => {
    const cells = [[35, 14], [17, 1], [251, 3], [50, 0], [44], [1]];
    const result = await read({ ...mceditTags([6, 1, 1], cells), AddBlocks: Int8Array.of(0, 0, 0x10) });
    const names = ['red_wool', 'spruce_log', 'light_blue_concrete', 'wall_torch'].map((name) => `minecraft:${name}`);
    expect(Object.values(namesOf(result))).toEqual([...names, 'legacy:300', 'minecraft:stone']);
    expect(result).toMatchObject({ format: 'mcedit', unknownBlocks: ['legacy:300'] });
  });

  it.each([
    ['wool[color=silver]', 0, 'light_gray_wool'],
    ['wool[color=blue]', 1343, 'blue_wool'],
    ['log[axis=z,variant=jungle]', 0, 'jungle_log'],
    ['stonebrick[variant=mossy_stonebrick]', 0, 'mossy_stone_bricks'],
    ['stone[variant=smooth_granite]', 0, 'polished_granite'],
    ['stone', 0, 'stone'],
    ['stone_stairs', 1343, 'cobblestone_stairs'],
    ['stone_stairs', 3700, 'stone_stairs'],
    ['grass', 1343, 'grass_block'],
    ['grass', 2586, 'short_grass'],
    ['snow', 1343, 'snow_block'],
    ['grass_path', 2586, 'dirt_path'],
    ['planks[variant=birch]', 3700, 'birch_planks'],
  ])('knows %s of data version %i as %s', async (state, dataVersion, name) => {
    const result = await read(spongeTags([1, 1, 1], [`minecraft:${state}`], 1, dataVersion));
    expect(result.materials[1].name).toBe(`minecraft:${name}`);
  });

  it('takes a palette with no data version as new if any of its names is', async () => {
    const result = await read(spongeTags([2, 1, 1], ['minecraft:grass', 'minecraft:grass_block'], 1, 0));
    expect(result.materials[1].name).toBe('minecraft:short_grass');
  });

  it('joins old fences to their neighbours', async () => {
    const { voxels, materials } = await read(mceditTags([4, 1, 1], [[1], [85], [85], [0]]));
    const reach = (x: number) => {
      const boxes = materials[voxels.get(x, 0, 0)].shape ?? [];
      return [Math.min(...boxes.map((box) => box[0])), Math.max(...boxes.map((box) => box[3]))];
    };
    expect([reach(1), reach(2)]).toEqual([
      [0, 16],
      [0, 10],
    ]);
  });

  it('hangs both halves of an old door the same way', async () => {
    for (let facing = 0; facing < 4; facing++) {
      const shapes = [];
      for (const upper of [8, 9]) {
        const { voxels, materials } = await read(
          mceditTags(
            [1, 2, 1],
            [
              [64, facing],
              [64, upper],
            ],
          ),
        );
        expect(materials[voxels.get(0, 1, 0)].shape).toEqual(materials[voxels.get(0, 0, 0)].shape);
        shapes.push(materials[voxels.get(0, 0, 0)].shape);
      }
      expect(shapes[0]).not.toEqual(shapes[1]);
    }
  });

  it('draws unknown blocks, and lists those in use once', async () => {
    const tags = spongeTags([3, 1, 1], ['mod:gizmo[a=1]', 'mod:gizmo[a=2]', 'mod:oak_stairs']);
    const result = await read({
      ...tags,
      Palette: { 'mod:gizmo[a=1]': int(0), 'mod:gizmo[a=2]': int(1), 'mod:oak_stairs': int(2), 'mod:unused': int(3) },
    });
    expect(result.unknownBlocks).toEqual(['mod:gizmo', 'mod:oak_stairs']);
    expect(result.materials.map(({ kind, shape }) => [kind, shape?.length])).toEqual([
      ['air', undefined],
      ['opaque', undefined],
      ['opaque', undefined],
      ['opaque', 2],
    ]);
  });
});
