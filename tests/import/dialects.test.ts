import { Int16 } from 'nbtify';
import { describe, expect, it } from 'vitest';
import { applyLevelFile } from '../../src/import/read-source.js';
import { readVoxels } from '../../src/import/read-voxels.js';
import { occludes } from '../../src/voxels/materials.js';
import type { VoxelModel } from '../../src/voxels/voxel-model.js';
import { int, mceditTags, namesOf, nbtFile, region, spongeTags, structureTags } from './files.js';
import { walksPast } from './walk.js';

const read = async (tags: object) => readVoxels(await nbtFile(tags), 'build');
const row = (model: VoxelModel) => Object.values(namesOf(model)).map((name) => name.replace('minecraft:', ''));
const at = ({ voxels, materials }: VoxelModel, x: number) => materials[voxels.get(x, 0, 0)];
const readRow = (states: string[], version = 3700) => read(spongeTags([states.length, 1, 1], states, 3, version));

describe('palettes', () => {
  const withPalette = (palette: unknown[]) =>
    read({ ...structureTags([2, 1, 1], ['a', 'b']), DataVersion: int(5023), palette });

  it.each([
    [[{ id: 'minecraft:stone' }, { id: 'minecraft:oak_stairs', properties: { facing: 'east' } }], 'facing=east'],
    [[{ '': 'minecraft:stone' }, { id: 'minecraft:oak_stairs', properties: { facing: 'west' } }], 'facing=west'],
    [['minecraft:stone', 'minecraft:oak_stairs'], ''],
  ])('of Minecraft 26.3 are read (%#)', async (palette, properties) => {
    expect((await withPalette(palette)).materials).toEqual(
      (await readRow(['stone', `oak_stairs[${properties}]`])).materials,
    );
  });

  it.each(['oak_fence[north=false]', 'wall_torch[facing=north]'])(
    'take a bare name for the default %s',
    async (state) => {
      const bare = await withPalette(['stone', state.split('[')[0]]);
      expect(at(bare, 1)).toEqual(at(await readRow([state]), 0));
    },
  );

  it.each([
    [['snow', 'stone_stairs', 'pumpkin', 'deepslate']],
    [['snow[layers=1]', 'stone_stairs']],
    [['stone_stairs[waterlogged=false]', 'pumpkin']],
    [['stone_slab[type=top]', 'pumpkin']],
  ])('are modern under an old data version if a state says so: %s', async (states) => {
    expect(row(await readRow(states, 1343))).toEqual(states.map((state) => state.split('[')[0]));
  });
});

describe('the names of regions', () => {
  const names = ['Entities', 'nbt', 'Regions', 'Palette', 'Width', 'Height', 'Length', 'Size', '__protoX_'];
  const texts = ['\u{1f3e0}', '\u{1f3f0}', '\u{1f332}', 'a\0', 'a\u{fffd}\u{fffd}', 'é', 'è'];
  /** Each UTF-16 unit on its own, with U+0000 in two bytes. */
  const modified = (text: string) =>
    Buffer.from(
      text.split('').flatMap((unit) => {
        const code = unit.charCodeAt(0);
        if (code > 0 && code < 0x80) return [code];
        return code < 0x800
          ? [0xc0 | (code >> 6), 0x80 | (code & 63)]
          : [0xe0 | (code >> 12), 0x80 | ((code >> 6) & 63), 0x80 | (code & 63)];
      }),
    );

  it.each([
    ['modified', modified],
    ['standard', (text: string) => Buffer.from(text)],
  ])('can be any text, in %s UTF-8', async (_, encode) => {
    const all = [...names.map((name) => name.replace('X', '_')), ...texts];
    const regions = await Promise.all(
      all.map(async (name, x) => {
        const body = (await nbtFile(region([x, 0, 0], [1, 1, 1], ['stone']), null)).subarray(3);
        return Buffer.concat([Buffer.of(10, 0, encode(name).length), encode(name), body]);
      }),
    );
    const file = Buffer.concat([Buffer.from('\x0a\0\0\x0a\0\x07Regions'), ...regions, Buffer.of(0, 0)]);
    expect((await readVoxels(file, 'build')).voxels.measure().count).toBe(all.length);
  });
});

describe('numeric ids', () => {
  const four = mceditTags([4, 1, 1], [[1], [0], [20], [1]]);

  it.each([
    ['MCEdit', { AddBlocks: Int8Array.of(0x10, 0x10) }],
    ['WorldEdit, by its tags', { AddBlocks: Int8Array.of(0x01, 0x01), WEOffsetX: int(0) }],
    ['WorldEdit, by its spare byte', { AddBlocks: Int8Array.of(0x01, 0x01, 0) }],
    ['Schematica', { Add: Int8Array.of(1, 0, 1, 0) }],
  ])('have their high bits as %s writes them', async (_, tags) => {
    expect(row(await read({ ...four, ...tags }))).toEqual(['legacy:257', 'legacy:276', 'stone']);
  });

  it("follow the file's own table", async () => {
    const tags = mceditTags([4, 1, 1], [[240], [1, 14], [200, 5], [20]]);
    const ids = { 'MyMod:clear_glass': 240, 'minecraft:wool': 1, 'mymod:maple_stairs': 200 };
    const SchematicaMapping = Object.fromEntries(Object.entries(ids).map(([name, id]) => [name, new Int16(id)]));
    const model = await read({ ...tags, SchematicaMapping });
    expect(row(model)).toEqual(['mymod:clear_glass', 'red_wool', 'mymod:maple_stairs', 'glass']);
    expect(at(model, 2).shape).toEqual(at(await readRow(['oak_stairs[facing=west,half=top]']), 0).shape);
    expect(row(await read({ ...tags, BlockIDs: { 240: 'mymod:clear_glass' } }))[0]).toBe('mymod:clear_glass');
  });

  it('are those of the edition that Materials names', async () => {
    const cells = [[241, 14], [158], [243], [95], [221], [254], [1]];
    const pocket = await read({ ...mceditTags([7, 1, 1], cells), Materials: 'Pocket' });
    expect(row(pocket).join(' ')).toBe(
      'red_stained_glass oak_slab podzol barrier orange_glazed_terracotta white_stained_glass stone',
    );
    expect(pocket.warnings).toEqual([expect.stringContaining('build: is from Bedrock Edition')]);
    const classic = await read({ ...mceditTags([2, 1, 1], [[21], [36]]), Materials: 'Classic' });
    expect(row(classic)).toEqual(['red_wool', 'white_wool']);
  });

  it.each([
    [66, 1, 'rail[shape=east_west]'],
    [27, 10, 'powered_rail[shape=ascending_east]'],
    [63, 4, 'oak_sign[rotation=4]'],
    [176, 12, 'white_banner[rotation=12]'],
    [90, 2, 'nether_portal[axis=z]'],
  ])('keep the direction of %i:%i', async (id, data, state) => {
    const old = at(await read(mceditTags([1, 1, 1], [[id, data]])), 0);
    expect(old).toEqual(at(await readRow([state]), 0));
    expect(old).not.toEqual(at(await readRow([state.split('[')[0]]), 0));
  });
});

it('keeps the variants of candles that level files of version 0.1 count on', async () => {
  const model = await readRow(['candle[lit=true,candles=1]', 'candle[lit=true,candles=4]', 'candle[lit=false]']);
  const edits = [{ min: [0, 0, 0], max: [1, 1, 1], material: 'candle', variant: 1 }];
  expect([0, 1, 2].map((x) => at(model, x).emissive)).toEqual([3, 12, 0]);
  expect(at(applyLevelFile(model, { voxels: 'build', edits }), 0).emissive).toBe(0);
});

describe('a walker', () => {
  /** A floor with a row of three blocks across its middle, in one or two layers. */
  const across = (lower: string[], upper = ['air', 'air', 'air']) => {
    const layer = (middle: string[]) => [...Array(6).fill('air'), ...middle, ...Array(6).fill('air')];
    return read(spongeTags([3, 3, 5], [...Array(15).fill('stone'), ...layer(lower), ...layer(upper)]));
  };

  it.each([
    ['oak_fence[east=true,west=true]', false],
    ['cobblestone_wall[east=low,west=low,up=false]', false],
    ['mymod:maple_fence', false],
    ['stone', true],
    ['oak_fence_gate', true],
  ])('gets over %s: %s', async (state, expected) => {
    const model = await across([state, state, state]);
    expect([walksPast(model, [1, 1, 2]), walksPast(model, [1, 1, 2], true)]).toEqual([expected, expected]);
  });

  it('is stopped by a recoloured fence, and not by one with a shape of its own', async () => {
    const model = await across(Array(3).fill('oak_fence'));
    const past = (oak_fence: object) =>
      walksPast(applyLevelFile(model, { voxels: 'build', materials: { oak_fence } }), [1, 1, 2]);
    expect([past({ color: '#fff' }), past({ shape: [[0, 0, 6, 16, 8, 10]] })]).toEqual([false, true]);
  });

  it('gets through a doorway however its door was placed', async () => {
    for (const facing of ['north', 'east', 'south', 'west'])
      for (const hinge of ['left', 'right'])
        for (const open of [true, false]) {
          const door = (half: string) => `oak_door[facing=${facing},hinge=${hinge},open=${open},half=${half}]`;
          const model = await across(['stone', door('lower'), 'stone'], ['stone', door('upper'), 'glass']);
          expect(walksPast(model, [1, 1, 2]), door('lower')).toBe(true);
          expect(occludes(model.materials[model.voxels.get(1, 1, 2)])).toBe(false);
        }
  });
});
