import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readVoxels } from '../../src/import/read-voxels.js';
import { writeVox } from '../../src/import/vox-writer.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { AIR_MATERIAL, createMaterial } from '../../src/voxels/materials.js';
import { chunk, dict, group, ints, model, namesOf, refusal, shape, transform, voxFile } from './files.js';

const read = (...chunks: Buffer[]) => readVoxels(voxFile(chunks), 'a.vox');
const dot = (color: number) => model([1, 1, 1], [[0, 0, 0, color]]);

/** The rotation byte as a matrix, applied to a point. */
function move({ rotation, offset }: { rotation: number; offset: number[] }, point: number[]) {
  const columns = [rotation & 3, (rotation >> 2) & 3];
  columns.push([0, 1, 2].find((column) => !columns.includes(column)) ?? 0);
  return columns.map((column, row) => point[column] * (rotation & (16 << row) ? -1 : 1) + offset[row]);
}

describe('reading .vox', () => {
  it('turns Z up into Y up, and leaves a model with no scene graph where it is', async () => {
    expect(namesOf(await read(model([9, 9, 9], [[1, 2, 3, 7]])))).toEqual({ '1,3,-3': 'color-7' });
  });

  it('places voxels as moving their centres through every transform does', async () => {
    const triple = (min: number, max: number) => fc.array(fc.integer({ min, max }), { minLength: 3, maxLength: 3 });
    const rotation = fc.tuple(fc.constantFrom(1, 2, 4, 6, 8, 9), fc.nat(7)).map(([axes, signs]) => axes | (signs << 4));
    const steps = fc.array(fc.record({ rotation, offset: triple(-300, 300) }), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(
      triple(1, 256),
      fc.array(triple(0, 255), { minLength: 1 }),
      steps,
      async (size, points, chain) => {
        const voxels = points.map((point, index) => [...point.map((value, axis) => value % size[axis]), index + 1]);
        const nodes = chain.map((step, id) =>
          transform(id, id + 1, { _r: String(step.rotation), _t: step.offset.join(' ') }),
        );
        const result = await read(model(size, voxels), ...nodes, shape(chain.length, 0));
        const expected = new ChunkStore();
        for (const voxel of voxels) {
          const centre = size.map((edge, axis) => voxel[axis] + 0.5 - Math.floor(edge / 2));
          const [x, y, z] = chain.reduceRight((point, step) => move(step, point), centre);
          expected.set(Math.floor(x), Math.floor(z), Math.floor(-y), voxel[3]);
        }
        expect([...result.voxels.chunks.keys()]).toEqual([...expected.chunks.keys()]);
        for (const [key, cells] of expected.chunks)
          expect(result.voxels.chunks.get(key)?.every((id, at) => id === cells[at])).toBe(true);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it('leaves out hidden nodes, their children and hidden layers', async () => {
    const result = await read(
      dot(1),
      transform(0, 1),
      group(1, [2, 3, 4]),
      shape(9, 0),
      group(8, [5]),
      transform(5, 9, { _t: '3 0 0' }),
      transform(2, 9),
      transform(3, 8, {}, { _hidden: '1' }),
      transform(4, 9, { _t: '2 0 0' }, {}, 6),
      chunk('LAYR', ints(6), dict({ _hidden: '1' }), ints(-1)),
      chunk('LAYR', ints(0), dict({ _hidden: '0' }), ints(-1)),
    );
    expect(namesOf(result)).toEqual({ '0,0,-1': 'color-1' });
  });

  it('shows the first frame, wherever it is listed', async () => {
    const moving = chunk(
      'nTRN',
      ints(0),
      dict(),
      ints(1, -1, 0, 2),
      dict({ _f: '9', _t: '9 0 0' }),
      dict({ _f: '0', _t: '4 0 0' }),
    );
    const changing = chunk('nSHP', ints(1), dict(), ints(2, 0), dict({ _f: '5' }), ints(1), dict({ _f: '0' }));
    expect(namesOf(await read(dot(1), dot(2), moving, changing))).toEqual({ '4,0,-1': 'color-2' });
    expect(namesOf(await read(chunk('PACK', ints(2)), dot(1), dot(2)))).toEqual({ '0,0,-1': 'color-1' });
  });

  it('gives colour i + 1 from palette entry i, or from the default palette', async () => {
    const palette = Buffer.alloc(1024);
    palette.set([0x12, 0x34, 0x56, 0xff], 4);
    expect((await read(dot(2), chunk('RGBA', palette))).materials[2].color).toBe(0x123456);
    const { materials } = await read(dot(1));
    const colors = [1, 2, 7, 215, 216, 226, 236, 255].map((id) => materials[id].color);
    expect(colors).toEqual([0xffffff, 0xffffcc, 0xffccff, 0x000033, 0xee0000, 0x00ee00, 0x0000ee, 0x111111]);
  });

  it.each([
    [
      { _type: '_glass', _alpha: '0.75' },
      { kind: 'translucent', opacity: 0.25, solid: true },
    ],
    [
      { _type: '_glass', _weight: '1' },
      { kind: 'translucent', opacity: 0.1 },
    ],
    [{ _type: '_media' }, { kind: 'translucent', solid: false }],
    [
      { _type: '_emit', _emit: '0.2', _flux: '1', _alpha: '0.5' },
      { kind: 'opaque', emissive: 6 },
    ],
    [
      { _type: '_blend', _alpha: '0.4', _emit: '1' },
      { kind: 'translucent', opacity: 0.6, emissive: 15 },
    ],
    [
      { _type: '_metal', _alpha: '0.5', _emit: '1' },
      { kind: 'opaque', emissive: 0 },
    ],
  ])('reads the material %o', async (properties, expected) => {
    expect((await read(dot(3), chunk('MATL', ints(3), dict(properties)))).materials[3]).toMatchObject(expected);
  });

  it('reads glass from the material chunk of old files', async () => {
    const old = chunk('MATT', ints(3, 2), Buffer.from(Float32Array.of(0.5).buffer), ints(0));
    expect((await read(dot(3), old)).materials[3]).toMatchObject({ kind: 'translucent', opacity: 0.5 });
  });

  it('stores only the chunks of two small models that are far apart', async () => {
    const ends = [transform(2, 4, { _t: '-2000 -2000 -2000' }), transform(3, 4, { _t: '2000 2000 2000' })];
    expect((await read(dot(1), transform(0, 1), group(1, [2, 3]), ...ends, shape(4, 0))).voxels.chunks.size).toBe(2);
  });

  it.each([
    ['Teardown', [chunk('SIZE', ints(1, 1, 1)), chunk('TDCZ', ints(1, 1, 1))]],
    ['no model', []],
    ['holds no voxels', [model([4, 4, 4], [])]],
    ['outside its model', [model([2, 2, 2], [[2, 0, 0, 1]])]],
    ['no node 5', [dot(1), transform(0, 5)]],
    ['model 3', [dot(1), transform(0, 1), shape(1, 3)]],
    ['impossible rotation', [dot(1), transform(0, 1, { _r: '0' }), shape(1, 0)]],
  ])('refuses a file, saying "%s"', async (cause, chunks) => {
    expect((await refusal(read(...chunks))).message).toMatch(new RegExp(`^a\\.vox: .*${cause}`));
  });
});

describe('writing .vox', () => {
  const materials = [
    AIR_MATERIAL,
    createMaterial('color-1', 0xfe8001),
    createMaterial('color-2', 0x102030, { kind: 'translucent', opacity: 0.35 }),
    ...Array.from({ length: 15 }, (_, level) => createMaterial(`color-${3 + level}`, level, { emissive: level + 1 })),
    createMaterial('color-18', 0xffffff, { kind: 'translucent', emissive: 7 }),
  ];

  it('reads back the same voxels and materials', async () => {
    const coordinate = fc.integer({ min: -400, max: 400 });
    const points = fc.array(fc.tuple(coordinate, coordinate, coordinate, fc.integer({ min: 1, max: 18 })), {
      minLength: 1,
    });
    const property = fc.asyncProperty(points, async (cells) => {
      const voxels = new ChunkStore();
      for (const cell of cells) voxels.set(...cell);
      const result = await readVoxels(writeVox({ voxels, materials }), 'a.vox');
      expect(result.voxels.measure()).toEqual(voxels.measure());
      for (const [x, y, z] of cells) expect(result.voxels.get(x, y, z)).toBe(voxels.get(x, y, z));
      expect(result.materials.slice(0, materials.length)).toEqual(materials);
    });
    await fc.assert(property, { seed: 2, numRuns: 25 });
  });

  it('refuses more materials than the format holds', () => {
    expect(() => writeVox({ voxels: new ChunkStore(), materials: Array(257).fill(materials[1]) })).toThrow(
      /255 materials/,
    );
  });
});
