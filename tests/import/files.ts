import { Int16, Int32, write } from 'nbtify';
import { expect } from 'vitest';
import { type Vec3, boxSize } from '../../src/voxels/box.js';
import { VoxleafError } from '../../src/voxels/errors.js';
import type { VoxelModel } from '../../src/voxels/voxel-model.js';

// Small writers of each format. They share no code with the readers: NBT is written by nbtify.

export const ints = (...values: number[]) => Buffer.from(Int32Array.from(values).buffer);

export const dict = (entries: Record<string, string> = {}) =>
  Buffer.concat([
    ints(Object.keys(entries).length),
    ...Object.entries(entries)
      .flat()
      .flatMap((text) => [ints(text.length), Buffer.from(text)]),
  ]);

export function chunk(id: string, ...parts: Buffer[]) {
  const body = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(id), ints(body.length, 0), body]);
}

export function voxFile(chunks: Buffer[]) {
  const children = Buffer.concat(chunks);
  return Buffer.concat([Buffer.from('VOX '), ints(200), Buffer.from('MAIN'), ints(0, children.length), children]);
}

export const model = (size: number[], voxels: number[][]) =>
  Buffer.concat([chunk('SIZE', ints(...size)), chunk('XYZI', ints(voxels.length), Buffer.from(voxels.flat()))]);

export const transform = (
  id: number,
  child: number,
  frame: Record<string, string> = {},
  attributes: Record<string, string> = {},
  layer = 0,
) => chunk('nTRN', ints(id), dict(attributes), ints(child, -1, layer, 1), dict(frame));

export const group = (id: number, children: number[]) =>
  chunk('nGRP', ints(id), dict(), ints(children.length, ...children));

export const shape = (id: number, modelId: number) => chunk('nSHP', ints(id), dict(), ints(1, modelId), dict());

export const int = (value: number) => new Int32(value);

export const nbtFile = (root: object, compression: 'gzip' | null = 'gzip') =>
  write(root, { rootName: '', endian: 'big', compression });

export const sizeTags = ([x, y, z]: Vec3) => ({ Width: new Int16(x), Height: new Int16(y), Length: new Int16(z) });

const varint = (value: number): number[] => (value < 128 ? [value] : [128 | (value & 127), ...varint(value >> 7)]);

/** `cells` are block states, x fastest, then z, then y. A `dataVersion` of 0 leaves it out. */
export function spongeTags(size: Vec3, cells: string[], version = 2, dataVersion = 3700) {
  const states = [...new Set(cells)];
  const Palette = Object.fromEntries(states.map((state, index) => [state, int(index)]));
  const data = Int8Array.from(cells.flatMap((state) => varint(states.indexOf(state))));
  const head = {
    Version: int(version),
    ...(dataVersion > 0 && { DataVersion: int(dataVersion) }),
    ...sizeTags(size),
    Offset: Int32Array.of(90_000, 64, 0),
  };
  return version === 3
    ? { Schematic: { ...head, Blocks: { Palette, Data: data } } }
    : { ...head, Palette, BlockData: data };
}

const xyz = ([x, y, z]: Vec3) => ({ x: int(x), y: int(y), z: int(z) });

export function region(position: Vec3, size: Vec3, cells: string[]) {
  const names = [...new Set(['minecraft:air', ...cells])];
  const bits = Math.max(2, Math.ceil(Math.log2(names.length)));
  const packed = cells.reduce((sum, name, index) => sum | (BigInt(names.indexOf(name)) << BigInt(index * bits)), 0n);
  const BlockStates = BigInt64Array.from(
    { length: Math.ceil((cells.length * bits) / 64) },
    (_, word) => packed >> BigInt(64 * word),
  );
  return { Position: xyz(position), Size: xyz(size), BlockStatePalette: names.map((Name) => ({ Name })), BlockStates };
}

export const litematicTags = (...regions: object[]) => ({
  MinecraftDataVersion: int(3700),
  Regions: Object.fromEntries(regions.map((tags, index) => [`region ${index}`, tags])),
});

export function structureTags(size: Vec3, cells: string[]) {
  const names = [...new Set(cells)];
  const blocks = cells.map((name, index) => ({
    pos: [index % size[0], Math.floor(index / size[0] / size[2]), Math.floor(index / size[0]) % size[2]].map(int),
    state: int(names.indexOf(name)),
  }));
  return { DataVersion: int(3700), size: size.map(int), blocks, palette: names.map((Name) => ({ Name })) };
}

export const mceditTags = (size: Vec3, cells: number[][]) => ({
  ...sizeTags(size),
  Materials: 'Alpha',
  Blocks: Int8Array.from(cells, ([id]) => id),
  Data: Int8Array.from(cells, ([, data = 0]) => data),
});

/** Material names by `x,y,z`. */
export function namesOf({ voxels, materials }: VoxelModel) {
  const { bounds } = voxels.measure();
  const [width, height] = boxSize(bounds);
  const names: Record<string, string> = {};
  voxels.read(bounds).forEach((id, index) => {
    const offset = [index % width, Math.floor(index / width) % height, Math.floor(index / width / height)];
    if (id !== 0) names[offset.map((value, axis) => value + bounds.min[axis]).join()] = materials[id].name;
  });
  return names;
}

/** The error of a refusal, which must be typed and on one line. */
export async function refusal(reading: Promise<unknown>) {
  const error = await reading.then(
    () => undefined,
    (reason: unknown) => reason,
  );
  if (!(error instanceof VoxleafError)) throw new Error('expected a VoxleafError', { cause: error });
  expect(error.message).not.toMatch(/[\n\r]/);
  return error;
}
