import { existsSync, readFileSync } from 'node:fs';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, it, vi } from 'vitest';
import { measureGltf } from '../../src/bake/props/gltf-bounds.js';
import { readVoxels } from '../../src/import/read-voxels.js';
import { flatten } from '../../src/three/furnish/model-geometry.js';
import { boxSize } from '../../src/voxels/box.js';
import { occludes } from '../../src/voxels/materials.js';
import { namesOf, refusal } from './files.js';
import { walksPast } from './walk.js';

const folder = new URL('../../../shared/cases/', import.meta.url);
const bytesOf = (file: string) => readFileSync(new URL(file, folder));
const read = (file: string) => readVoxels(bytesOf(file), file);
const sizeOf = async (file: string) => boxSize((await measureGltf(bytesOf(file), async (path) => bytesOf(path))).box);

/** `expected` has the name of each block along x, and `air` for a gap. */
const hasRow = (expected: string) => async (file: string) => {
  const cells = expected.split(' ').map((name, x) => [`${x},0,0`, name.includes(':') ? name : `minecraft:${name}`]);
  expect(namesOf(await read(file))).toEqual(Object.fromEntries(cells.filter(([, name]) => name !== 'minecraft:air')));
};

const isRefused = (cause: RegExp) => async (file: string) => expect((await refusal(read(file))).message).toMatch(cause);

const CHECKS: Record<string, (file: string) => Promise<void>> = {
  async 'palette-26-3.nbt'(file) {
    await hasRow('stone oak_stairs')(file);
    expect((await read(file)).materials[2].shape?.[1]).toEqual([8, 8, 0, 16, 16, 16]);
  },
  'pocket.schematic': hasRow('white_stained_glass oak_slab podzol'),
  'old-stamp.schem': hasRow('snow stone_stairs pumpkin deepslate'),
  'add-blocks.schematic': hasRow('legacy:257 air legacy:276 stone'),
  'own-id-table.schematic': hasRow('mymod:clear_glass stone mymod:maple_stairs'),
  async 'unknown-blocks.schem'(file) {
    expect((await read(file)).materials.slice(1).map(occludes)).toEqual([false, false, false, false]);
  },
  'size-first.mcstructure': hasRow('stone'),
  'region-name.litematic': hasRow('stone dirt'),
  'padded.nbt': hasRow('stone'),
  async 'fences-and-doors.schem'(file) {
    const model = await read(file);
    expect([16, 21].map((x) => walksPast(model, [x, 1, 9], true))).toEqual([false, false]);
    expect([8, 10, 11, 13, 19].filter((x) => !walksPast(model, [x, 1, 4]))).toEqual([]);
  },
  async 'skinned.gltf'(file) {
    expect(await sizeOf(file)).toEqual([2, 2, 0].map((edge) => expect.closeTo(edge)));
    vi.stubGlobal('ProgressEvent', Event);
    const [{ geometry }] = flatten((await new GLTFLoader().parseAsync(bytesOf(file).toString(), '')).scene).parts;
    expect(Array.from(geometry.attributes.normal.array).slice(0, 3)).toEqual(
      [0, 0, 1].map((value) => expect.closeTo(value)),
    );
  },
  async 'instanced.gltf'(file) {
    expect((await sizeOf(file))[0]).toBe(22);
  },
  'one.qb': isRefused(/Qubicle.*\.vox/),
};

describe.runIf(existsSync(folder))('the listed cases', () => {
  const lines = existsSync(folder) ? bytesOf('CASES.tsv').toString().trim().split('\n').slice(1) : [];
  it.each(lines.map((line) => line.split('\t')))('%s gives %s', (file) => CHECKS[file](file));
});
