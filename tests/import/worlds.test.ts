import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import type { WorldPart } from '../../src/import/imported-model.js';
import { tintOf } from '../../src/import/minecraft/biome-tints.js';
import { parseBlockState } from '../../src/import/minecraft/block-state.js';
import { readSource } from '../../src/import/read-source.js';
import { readVoxels } from '../../src/import/read-voxels.js';
import type { Box, Vec3 } from '../../src/voxels/box.js';
import type { VoxelModel } from '../../src/voxels/voxel-model.js';
import { int, model, namesOf, nbtFile, refusal, voxFile } from './files.js';
import {
  COMPRESSIONS,
  DATA_VERSIONS,
  type Version,
  chunkTags,
  folderOf,
  numericChunkTags,
  regionFiles,
  smallSave,
  stored,
} from './saves.js';

type Files = Record<string, Uint8Array>;

const read = (files: Files, part?: WorldPart) => readVoxels(folderOf(files), 'save', part);
const measure = async (files: Files, part?: WorldPart) => (await read(files, part)).voxels.measure();
const materialAt = ({ voxels, materials }: VoxelModel, ...at: Vec3) => materials[voxels.get(...at)];
const versions = Object.keys(DATA_VERSIONS) as Version[];

const floorTags = chunkTags((_, y) => (y < 2 ? 'stone' : 'air'));
const floor = await stored(floorTags);
const unfinished = await stored(chunkTags(() => 'stone', { status: 'minecraft:carvers' }));
const save = await smallSave();

describe('chunks', () => {
  // These 19 blocks take 5 bits, which do not divide 64.
  const names = [
    'air',
    'stone',
    'oak_log[axis=x]',
    ...'white orange magenta light_blue yellow lime pink gray light_gray cyan purple blue brown green red black'
      .split(' ')
      .map((dye) => `${dye}_wool`),
  ];
  const blockAt = (x: number, y: number, z: number) => names[(x + 3 * y + 7 * z + x * y) % names.length];
  const expected: Record<string, string> = {};
  for (let cell = 0; cell < 4096; cell++) {
    const [x, y, z] = [cell & 15, cell >> 8, (cell >> 4) & 15];
    if (blockAt(x, y, z) !== 'air')
      expected[[x - 528, y + 48, z + 16].join()] = `minecraft:${blockAt(x, y, z).split('[')[0]}`;
  }

  it.each(versions)('reads those of %s in world coordinates', async (version) => {
    const world = await read(regionFiles([[-33, 1, await stored(chunkTags(blockAt, { version, y: 3 }))]]));
    expect(namesOf(world)).toEqual(expected);
    expect(world.warnings).toEqual([]);
  });

  it.each(Object.keys(COMPRESSIONS) as (keyof typeof COMPRESSIONS)[])(
    'unpacks %s, also from a file of its own',
    async (compression) => {
      const data = await stored(chunkTags(blockAt, { y: 3 }), compression);
      expect(namesOf(await read(regionFiles([[-33, 1, data]])))).toEqual(expected);
      const external = { ...regionFiles([[-33, 1, Buffer.of(128 + data[0])]]), 'region/c.-33.1.mcc': data.subarray(1) };
      expect(namesOf(await read(external))).toEqual(expected);
    },
  );

  it('reads numeric ids, and gives the top of a tall plant the kind of its bottom', async () => {
    const blocks: Record<string, number[]> = {
      '0,0,0': [35, 14],
      '1,0,0': [300],
      '2,15,3': [175, 4],
      '2,16,3': [175, 10],
    };
    const tags = numericChunkTags((...at) => blocks[at.join()] ?? [0]);
    expect(namesOf(await read(regionFiles([[0, 0, await stored(tags)]])))).toEqual({
      '0,0,0': 'minecraft:red_wool',
      '1,0,0': 'legacy:300',
      '2,15,3': 'minecraft:rose_bush',
      '2,16,3': 'minecraft:rose_bush',
    });
  });

  it('leaves out unfinished chunks, but not those that wait for the deeper world of 1.18', async () => {
    const upgraded = await stored({
      ...floorTags,
      Status: 'empty',
      below_zero_retrogen: { target_status: 'heightmaps' },
    });
    const files = regionFiles([
      [0, 0, floor],
      [1, 0, upgraded],
      [2, 0, unfinished],
    ]);
    expect(await measure(files)).toEqual({ count: 1024, bounds: { min: [0, 0, 0], max: [32, 2, 16] } });
  });

  it('reports each damaged chunk and file, and loads the rest', async () => {
    const short = chunkTags(blockAt);
    short.sections![0].block_states.data = new BigInt64Array(3);
    const damaged = [
      floor.subarray(0, 40),
      Buffer.of(9, 0),
      Buffer.of(130),
      await stored(short),
      (await stored(floorTags, 'lz4')).subarray(0, 99),
    ];
    const { voxels, warnings } = await read({
      ...regionFiles([[0, 0, floor], ...damaged.map((data, index): [number, number, Buffer] => [index + 1, 0, data])]),
      'region/r.1.0.mca': Buffer.alloc(100),
      'region/r.2.0.mca': Buffer.alloc(0),
      'level.dat': Buffer.from('junk'),
    });
    expect(voxels.measure().count).toBe(512);
    expect(warnings).toEqual(
      [
        /r\.1\.0\.mca: is cut short/,
        /level\.dat/,
        /x 16, z 0 in region\/r\.0\.0\.mca: is cut short/,
        /x 32.*type 9/,
        /x 48.*c\.3\.0\.mcc/,
        /x 64.*wrong number/,
        /x 80.*LZ4/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });
});

describe('biomes', () => {
  const isSwamp = (x: number, _: number, z: number) => x >= 12 && z < 4;

  it.each(versions)('tint grass and not stone in %s', async (version) => {
    const tags = chunkTags((_, y) => (y === 5 ? 'grass_block' : 'stone'), { version, y: 2, isSwamp });
    const world = await read(regionFiles([[0, 0, await stored(tags)]]));
    const plains = materialAt(await read(save), 0, 0, 0).color;
    for (let cell = 0; cell < 256; cell++)
      expect(materialAt(world, cell & 15, 37, cell >> 4).color !== plains).toBe(isSwamp(cell & 15, 0, cell >> 4));
    expect(world.materials).toHaveLength(4);
  });

  it('share a material where they give a block the same colour', async () => {
    const sea = (biome: number) => stored(numericChunkTags(() => [9], biome));
    const [plains, forest, swamp] = await Promise.all([1, 4, 6].map(sea));
    const { voxels } = await read(
      regionFiles([
        [0, 0, plains],
        [1, 0, forest],
        [2, 0, swamp],
      ]),
    );
    expect([0, 16, 32].map((x) => voxels.get(x, 0, 0))).toEqual([1, 1, 2]);
  });

  it.each([
    ['grass_block', 0x91bd59],
    ['oak_leaves[biome=jungle]', 0x30bb0b],
    ['water[biome=mymod:moon]', 0x3f76e4],
    ['birch_leaves[biome=jungle]', 0x80a755],
    ['redstone_wire[power=15]', 0xff3200],
    ['melon_stem[age=7]', 0xe0c71c],
    ['cherry_leaves', undefined],
  ])('give %s its tint', (state, tint) => expect(tintOf(parseBlockState(state))).toBe(tint));
});

describe('saves', () => {
  it('open from a zip with a folder in it, and from one region under any name', async () => {
    const zip = zipSync({ 'My World': save, __MACOSX: { 'r.5.5.mca': Buffer.from('junk') } });
    const world = await readVoxels(zip, 'save.zip');
    expect([world.voxels.measure().count, world.design?.start?.position, world.warnings]).toEqual([
      512,
      [-3.5, 1, 4.5],
      [],
    ]);
    const [region] = Object.values(
      regionFiles([[-2, 33, await stored({ ...floorTags, xPos: int(-2), zPos: int(33) })]]),
    );
    for (const name of ['C:\\saves\\r.-1.1.mca', 'download'])
      expect((await readVoxels(region, name)).voxels.measure().bounds.min).toEqual([-32, 0, 528]);
  });

  it.each([
    [undefined, 'region/'],
    ['nether', 'DIM-1/region/'],
    ['minecraft:the_end', 'world_the_end/DIM1/region/'],
    ['overworld', 'save/dimensions/minecraft/overworld/region/'],
    ['the_nether', 'dimensions/minecraft/the_nether/region/'],
    ['mymod:moon', 'dimensions/mymod/moon/region/'],
  ])('have dimension %s in %s', async (dimension, folder) => {
    const others = ['DIM7/region/', folder.replace(/region\/$/, 'entities/')].map((other) =>
      regionFiles([[9, 9, floor]], other),
    );
    const files = { ...others[0], ...others[1], ...regionFiles([[0, 0, floor]], folder) };
    expect((await measure(files, { dimension })).bounds.max).toEqual([16, 2, 16]);
  });

  it('are cut to a box, and no region outside it is read', async () => {
    const files = new Map(
      folderOf(
        regionFiles([
          [-1, 0, floor],
          [0, 0, floor],
        ]),
      ),
    );
    files.set('region/r.1.0.mca', () => expect.unreachable());
    const box: Box = { min: [-3, 1, 2], max: [5, 9, 4] };
    expect((await readVoxels(files, 'save', { box })).voxels.measure()).toEqual({
      count: 16,
      bounds: { min: [-3, 1, 2], max: [5, 2, 4] },
    });
  });

  it("are named by a level file, whose start goes before the player's", async () => {
    const readFile = Object.assign(() => expect.unreachable(), { openFolder: async () => folderOf(save) });
    const open = (keys: object, part?: WorldPart) =>
      readSource(Buffer.from(JSON.stringify({ voxels: 'save', ...keys })), 'a.level.json', readFile, part);
    const box = { min: [0, 0, 0], max: [2, 2, 2] };
    expect(Object.values(namesOf(await open({ dimension: 'the_nether', box })))).toEqual(
      Array(4).fill('minecraft:netherrack'),
    );
    expect((await open({ dimension: 'the_nether' }, { dimension: 'overworld' })).voxels.measure().count).toBe(512);
    expect((await open({ start: { height: 1 } })).design.start).toEqual({
      position: [-3.5, 1, 4.5],
      yaw: 90,
      height: 1,
    });
    expect((await open({ start: { position: [1, 1, 1] } })).design.start).toEqual({ position: [1, 1, 1] });
  });

  it.each<[string, Files, WorldPart?]>([
    ['no dimension "end", only the_nether, overworld', save, { dimension: 'end' }],
    ['no finished chunk with blocks in that box', save, { box: { min: [0, 5, 0], max: [9, 9, 9] } }],
    ['corners that differ', save, { box: { min: [0, 5, 0], max: [9, 5, 9] } }],
    ['no finished chunk', regionFiles([[0, 0, unfinished]])],
    ['several saves', { ...regionFiles([[0, 0, floor]], 'a/region/'), ...regionFiles([[0, 0, floor]], 'b/region/') }],
    ['before Minecraft 1.2', { 'region/r.0.0.mcr': Buffer.alloc(1) }],
    ['Bedrock Edition world', { 'db/CURRENT': Buffer.alloc(1) }],
  ])('are refused with "%s"', async (cause, files, part) => {
    expect((await refusal(read(files, part))).message).toContain(cause);
  });
});

describe('the start', () => {
  const spawn = { SpawnX: int(3), SpawnY: int(2), SpawnZ: int(4) };
  const uuid = Int32Array.of(0x01234567, -1, 0, 0x0a);
  const player = { Pos: [1.25, 2, 2.5], Rotation: [-90, 0], Dimension: 'minecraft:overworld' };

  it.each<[string, object, object]>([
    ['the player', { Player: player, ...spawn }, { position: [1.25, 2, 2.5], yaw: 270 }],
    ['the feet of a player from before 1.8', { Player: { Pos: [1, 3.62, 1] } }, { position: [1, 2, 1] }],
    ["the player's own file", { singleplayer_uuid: uuid }, { position: [1.25, 2, 2.5], yaw: 270 }],
    [
      'the spawn, if the player is in the Nether',
      { Player: { ...player, Dimension: int(-1) }, ...spawn },
      { position: [3.5, 2, 4.5] },
    ],
    ['the spawn, if the player is outside', { Player: { Pos: [99, 2, 0] }, ...spawn }, { position: [3.5, 2, 4.5] }],
    [
      'the surface over a buried spawn',
      { spawn: { pos: Int32Array.of(5, 0, 6), yaw: 0 } },
      { position: [5.5, 2, 6.5], yaw: 180 },
    ],
    ['the middle, with neither', {}, { position: [8.5, 2, 8.5] }],
  ])('is at %s', async (_, Data, start) => {
    const files = {
      ...regionFiles([[0, 0, floor]]),
      'level.dat': await nbtFile({ Data }),
      'players/data/01234567-ffff-ffff-0000-00000000000a.dat': await nbtFile(player),
    };
    expect((await read(files)).design?.start).toEqual(start);
  });
});

describe('limits', () => {
  it('moves a build that is far from the origin, with its start', async () => {
    const level = await nbtFile({ Data: { Player: { Pos: [1_600_021, 2, -4] } } });
    const world = await read({
      ...regionFiles([
        [100_001, -1, floor],
        [0, 0, unfinished],
      ]),
      'level.dat': level,
    });
    expect(world.origin).toEqual([1_600_000, 0, 0]);
    expect(world.voxels.measure().bounds).toEqual({ min: [16, 0, -16], max: [32, 2, 0] });
    expect(world.design?.start?.position).toEqual([21, 2, -4]);
    expect(world.warnings).toEqual([expect.stringContaining('1600000, 0, 0 in the game')]);
  });

  it('gives the extent of a wide save, and a box around the player that opens', async () => {
    const files = {
      ...save,
      ...regionFiles([
        [1000, -300, floor],
        [2000, 0, unfinished],
      ]),
    };
    const { code, message } = await refusal(read(files));
    expect([code, message]).toEqual(['limit', expect.stringContaining('(x -16 to 16016, z -4800 to 16)')]);
    const values = /--box ([-\d,]*\d)/.exec(message)![1].split(',').map(Number);
    expect((await measure(files, { box: { min: values.slice(0, 3), max: values.slice(3) } as Box })).count).toBe(512);
  });

  it('refuses a save that would fill too many chunks from samples of it', async () => {
    const tags = chunkTags(() => 'stone');
    const sections = Array.from({ length: 24 }, (_, y) => ({ ...tags.sections![0], Y: int(y - 4) }));
    const solid = await stored({ ...tags, sections });
    const files = regionFiles(Array.from({ length: 256 ** 2 }, (_, i) => [i & 255, i >> 8, solid]));
    const before = process.memoryUsage().arrayBuffers;
    expect((await refusal(read(files))).message).toMatch(/4096 x 4096 blocks .* 40,000 .* --box/);
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(2 ** 28);
  });
});

describe('zips', () => {
  const vox = voxFile([model([1, 1, 1], [[0, 0, 0, 1]])]);

  it.each([0, 6] as const)('open their one voxel file at level %i', async (level) => {
    const zip = zipSync({ 'read me.txt': Buffer.from('hello'), build: { 'a.vox': vox, '._a.vox': vox } }, { level });
    expect((await readVoxels(zip, 'a.zip')).format).toBe('vox');
  });

  it.each<[string, Uint8Array]>([
    ['2 voxel files, such as "a.vox" and "b.vox"', zipSync({ 'a.vox': vox, 'b.vox': vox })],
    ['no voxel file', zipSync({})],
    ['a.zip: b.vox: is empty', zipSync({ 'b.vox': Buffer.of() })],
    ['a.vox: is damaged in its zip', zipSync({ 'a.vox': vox }, { level: 0 }).with(34 + vox.length, 2)],
    ['cut short or damaged', zipSync({ 'a.vox': vox }).subarray(0, -30)],
  ])('are refused with: %s', async (cause, zip) => {
    expect((await refusal(readVoxels(zip, 'a.zip'))).message).toContain(cause);
  });
});
