import { gzipSync } from 'node:zlib';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { fillChunks } from '../../src/import/fill-chunks.js';
import { MAX_BLOCK_DATA_BYTES, MAX_NBT_BYTES } from '../../src/import/limits.js';
import { readSource } from '../../src/import/read-source.js';
import { readVoxels } from '../../src/import/read-voxels.js';
import { VoxleafError } from '../../src/voxels/errors.js';
import { seededRandom } from '../../src/voxels/random.js';
import {
  chunk,
  dict,
  group,
  int,
  ints,
  litematicTags,
  mceditTags,
  model,
  nbtFile,
  refusal,
  region,
  shape,
  sizeTags,
  spongeTags,
  structureTags,
  transform,
  voxFile,
} from './files.js';

const inflated = vi.hoisted(() => ({ bytes: 0 }));

vi.mock(import('../../src/import/minecraft/inflate.js'), async (original) => {
  const { inflate } = await original();
  return {
    async *inflate(gzip: Uint8Array) {
      for await (const piece of inflate(gzip)) {
        inflated.bytes += piece.length;
        yield piece;
      }
    },
  };
});

const dot = model([1, 1, 1], [[0, 0, 0, 1]]);
const cells = ['stone', 'minecraft:air', 'oak_stairs', 'mod:thing', 'oak_fence', 'oak_door', 'water', 'glass'];
const level = {
  voxels: 'a.vox',
  materials: { 'color-1': { color: '#fff', texture: { top: 'a.png' }, shape: [[0, 0, 0, 8, 8, 8]] } },
  leaves: [{ name: 'a', min: [0, 0, 0], max: [4, 4, 4], fog: { far: 9 } }],
  props: [{ model: 'a.glb', position: [1, 2, 3], scale: [1, 2, 1], lods: [{ distance: 5 }] }],
};

const SAMPLES: Record<string, Uint8Array> = {
  vox: voxFile([
    dot,
    model([3, 2, 1], [[2, 1, 0, 9]]),
    transform(0, 1),
    group(1, [2, 4]),
    transform(2, 3, { _t: '1 -2 3', _r: '17' }),
    shape(3, 0),
    shape(4, 1),
    chunk('MATL', ints(9), dict({ _type: '_glass' })),
  ]),
  sponge2: await nbtFile(spongeTags([2, 2, 2], cells, 2), null),
  sponge3: await nbtFile(spongeTags([2, 2, 2], cells, 3), null),
  gzipped: await nbtFile(spongeTags([2, 2, 2], cells, 1, 0)),
  litematic: await nbtFile(litematicTags(region([1, 2, 3], [-2, 2, 2], cells)), null),
  structure: await nbtFile(structureTags([2, 2, 2], cells), null),
  mcedit: await nbtFile(mceditTags([2, 2, 1], [[64, 1], [85], [64, 8], [53, 2]]), null),
  level: Buffer.from(JSON.stringify(level)),
};

const read = (bytes: Uint8Array) => readSource(bytes, 'file', async () => SAMPLES.vox);

/** The start of an NBT file whose root has `before` and then one more tag. */
async function nbtStart(before: object, type: number, key: string, payload: Buffer) {
  const head = (await nbtFile(before, null)).subarray(0, -1);
  return gzipSync(Buffer.concat([head, Buffer.of(type, 0, key.length), Buffer.from(key), payload]), { level: 1 });
}

/** Gzip of an NBT file. Each number stands for that many mebibytes of ones. */
function longFile(...parts: (Buffer | number)[]) {
  const mebibyte = gzipSync(Buffer.alloc(2 ** 20, 1));
  const members = [Buffer.of(10, 0, 0), ...parts, Buffer.of(0)].flatMap((part) =>
    typeof part === 'number' ? Array.from({ length: part }, () => mebibyte) : gzipSync(part),
  );
  return Buffer.concat(members);
}

const named = (type: number, key: string) => Buffer.concat([Buffer.of(type, 0, key.length), Buffer.from(key)]);
const longArray = (key: string, mebibytes: number) => [named(7, key), length(mebibytes * 2 ** 20), mebibytes];
const tagsOf = async (tags: object) => Buffer.from((await nbtFile(tags, null)).subarray(3, -1));

const length = (value: number) => ints(value).reverse();

describe('limits', () => {
  const scene = (...nodes: Buffer[]) => voxFile([dot, ...nodes]);
  const doubling = (levels: number) => [
    ...Array.from({ length: levels }, (_, id) => group(id, [id + 1, id + 1])),
    shape(levels, 0),
  ];
  const solid = model(
    [32, 32, 32],
    Array.from({ length: 32 ** 3 }, (_, index) => [index & 31, (index >> 5) & 31, index >> 10, 1]),
  );

  it.each<[string, () => Uint8Array | Promise<Uint8Array>]>([
    ['500,000 scene graph nodes', () => scene(...doubling(60))],
    ['1,073,741,824 voxels', () => voxFile([solid, ...doubling(16)])],
    [
      '512 levels of nesting in its scene',
      () => scene(...Array.from({ length: 9999 }, (_, id) => transform(id, id + 1))),
    ],
    ['spans 5001 x 1 x 1', () => scene(group(0, [1, 2]), transform(1, 2, { _t: '5000 0 0' }), shape(2, 0))],
    ['from the origin', () => scene(transform(0, 1, { _t: '0 2000000000 0' }), shape(1, 0))],
    ['spans 65535 x 1 x 1', () => nbtFile(spongeTags([-1, 1, 1], ['stone']))],
    ['1,073,741,824 cells', () => nbtStart(sizeTags([4000, 4000, 4000]), 7, 'BlockData', length(1e9))],
    ['spans 2000000000', () => nbtFile(litematicTags(region([0, 0, 0], [2e9, 1, 1], ['stone'])))],
    ['bytes besides block data', () => nbtStart(sizeTags([1, 1, 1]), 7, 'BlockData', length(1e9))],
    ['bytes besides block data', () => nbtStart({}, 11, 'Padding', length(1e8))],
    ['bytes of block data', () => nbtStart({}, 7, 'BlockData', length(2e9))],
    ['units of NBT tags', () => nbtStart({}, 9, 'blocks', Buffer.concat([Buffer.of(10), length(5e7)]))],
    ['nested NBT tags', () => nbtStart({}, 10, 'a', Buffer.alloc(30_000, Buffer.of(10, 0, 0)))],
    ['nested NBT tags', () => nbtStart({}, 9, 'Entities', Buffer.alloc(50_000, Buffer.of(9, 0, 0, 0, 1)))],
    ['512 levels of nesting', () => Buffer.from(`{ "voxels": ${'['.repeat(100_000)}`)],
  ])('refuses a file past the limit "%s" (%#)', async (limit, make) => {
    const error = await refusal(read(await make()));
    expect(error.message).toContain(limit);
    expect(error.code).toBe('limit');
  });

  it('counts chunks before it stores many, and then stores them all', () => {
    const fill = (count: number) =>
      fillChunks((claim) => {
        for (let key = 0; key < count; key++) claim(key)[0] = 1;
        claim(0)[0] = 2;
      }, 2);
    expect([...fill(4).chunks.values()].map((cells) => cells[0])).toEqual([2, 1, 1, 1]);
    expect(() => fill(40_001)).toThrow('40,000 occupied chunks');
  });

  it('refuses a scene graph that loops', async () => {
    expect((await refusal(read(scene(transform(0, 1), group(1, [0]))))).message).toContain('loops through node 0');
  });

  it('reads block data that is longer than the part inflated at first', async () => {
    const data = new Int8Array(4096 * 17 * 1024);
    data[data.length - 1] = 1;
    const tags = {
      BlockData: data,
      Palette: { 'minecraft:air': int(0), stone: int(1) },
      ...sizeTags([4096, 17, 1024]),
    };
    const { voxels } = await readVoxels(gzipSync(await nbtFile(tags, null), { level: 1 }), 'file');
    expect(voxels.measure()).toEqual({ count: 1, bounds: { min: [4095, 16, 1023], max: [4096, 17, 1024] } });
  });
});

describe('long gzip data', () => {
  const Palette = { 'minecraft:air': int(0), stone: int(1) };
  beforeEach(() => void (inflated.bytes = 0));

  it.each<[string, object]>([
    ['1,073,741,824 cells', { Palette, ...sizeTags([4000, 4000, 4000]) }],
    ['spans 5000 x 200 x 100', { Palette, ...sizeTags([5000, 200, 100]) }],
    ['bytes besides block data', { Palette, ...sizeTags([1, 1, 1]) }],
    ['fewer blocks than its size says', { Palette, ...sizeTags([1000, 1000, 1000]) }],
    ['"Palette" tag is missing', sizeTags([1024, 100, 1024])],
  ])('is inflated once where the tags after its blocks mean "%s"', async (cause, tags) => {
    const error = await refusal(read(longFile(...longArray('BlockData', 100), await tagsOf(tags))));
    expect(error.message).toContain(cause);
    expect(Math.floor(inflated.bytes / 2 ** 20)).toBe(100);
  });

  it('is inflated no further than the limit, however many arrays it is in', async () => {
    const arrays = Array.from({ length: 200 }, () => longArray('BlockData', 10)).flat();
    expect((await refusal(read(longFile(...arrays)))).message).toContain('bytes of block data');
    expect(inflated.bytes).toBeLessThan(MAX_BLOCK_DATA_BYTES + 2 ** 21);
  });

  it('has no block data in a list', async () => {
    const items = Array.from({ length: 200 }, () => [...longArray('Data', 1), Buffer.of(0)]).flat();
    const error = await refusal(read(longFile(named(9, 'items'), Buffer.of(10), length(200), ...items)));
    expect(error.message).toContain('bytes besides block data');
    expect(inflated.bytes).toBeLessThan(MAX_NBT_BYTES + 2 ** 21);
  });
});

describe('damaged and foreign files', () => {
  it.each<[string, Uint8Array]>([
    ['is empty', new Uint8Array(0)],
    ['is not a voxel file', Buffer.from('\x89PNG')],
    ['is a web page', Buffer.from('<!doctype html>')],
    ['is a zip that is cut short', Buffer.from('PK\x03\x04')],
    ['is a Qubicle file, which is not read: save or convert it as a MagicaVoxel .vox', Buffer.of(1, 1, 0, 0, 0)],
    ['is a Qubicle file', Buffer.from('QB 2\x01')],
    ['is a Qubicle file', Buffer.from('QBCL')],
    ['is a Qubicle file', Buffer.from('Qubicle Exchange Format')],
    ['is a Goxel file', Buffer.from('GOX \x02')],
    ['is a VoxEdit file', Buffer.from('VXMC')],
    ['is a Slab6 file', Buffer.from('Kvxl')],
    ['is an Axiom blueprint', Buffer.of(0x0a, 0xe5, 0xbb, 0x36)],
    ['is cut short', Buffer.from('\x0a\0\0\x03\x0e\0format_version')],
    ['is a baked pack', Buffer.from('VOXLEAF\0')],
    ['is a compressed file, but not a Minecraft build', gzipSync('hello')],
    [
      'is cut short or damaged',
      SAMPLES.gzipped.map((byte, index, { length }) => (index === length - 6 ? ~byte : byte)),
    ],
  ])('says that a file %s', async (cause, bytes) => {
    expect((await refusal(read(bytes))).message).toContain(`file: ${cause}`);
  });

  it.each([
    ['a.kvx', 'Slab6'],
    ['a.VOX', 'Slab6'],
    ['r.0.0.mcr', 'before Minecraft 1.2'],
  ])('names %s, which has no signature, by its extension', async (name, cause) => {
    expect((await refusal(readVoxels(ints(4, 4, 4), name))).message).toContain(cause);
  });

  it.each(Object.entries(SAMPLES))('refuses the %s sample when cut at any length', async (_, bytes) => {
    await read(bytes);
    for (let cut = 0; cut < bytes.length; cut++)
      expect((await refusal(read(bytes.subarray(0, cut)))).message).toMatch(/^file: /);
  });

  it.each(Object.entries(SAMPLES))(
    'gives a result or a typed error for mutations of the %s sample',
    async (name, original) => {
      const random = seededRandom(original.length);
      const below = (limit: number) => Math.floor(random() * limit);
      const telling =
        name === 'level' ? Buffer.from('0123456789-.e"[]{},: \\n') : [0, 1, 2, 7, 8, 9, 10, 11, 12, 127, 128, 255];
      let refused = 0;
      for (let run = 0; run < 600; run++) {
        const bytes = [...original];
        for (let edits = 1 + below(3); edits > 0; edits--) {
          const at = below(bytes.length);
          if (random() < 0.15) bytes.splice(at, below(9), ...bytes.slice(below(bytes.length)).slice(0, below(9)));
          else bytes[at] = random() < 0.6 ? telling[below(telling.length)] : below(256);
        }
        await read(Uint8Array.from(bytes)).catch((error: unknown) => {
          if (!(error instanceof VoxleafError) || /[\n\r]/.test(error.message)) throw error;
          refused++;
        });
      }
      expect(refused).toBeGreaterThan(100);
    },
  );
});
