import { encode } from 'fast-png';
import { zipSync } from 'fflate';
import { type ResourcePack, readVoxels } from '../../src/bake/index.js';
import type { Vec3 } from '../../src/voxels/box.js';
import { nbtFile, spongeTags } from './files.js';

export type Rgba = [number, number, number, number];

export const [RED, GREEN, BLUE, WHITE, CLEAR]: Rgba[] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [255, 255, 255, 255],
  [0, 0, 0, 0],
];

/** An image two pixels wide, from its top left. */
export const png = (...pixels: Rgba[]) =>
  encode({ width: 2, height: pixels.length / 2, data: Uint8Array.from(pixels.flat()) });

export const plain = (color: Rgba) => png(color, color, color, color);

/** Paths start from `assets/minecraft`, unless they have a namespace, as in `mod:models/a.json`. */
export function packOf(
  files: Record<string, Uint8Array | object | string>,
  name = 'pack.zip',
): ResourcePack & { files: Uint8Array } {
  const entries = Object.entries(files).map(([path, file]) => [
    `assets/${path.includes(':') ? path.replace(':', '/') : `minecraft/${path}`}`,
    file instanceof Uint8Array
      ? file
      : new TextEncoder().encode(typeof file === 'string' ? file : JSON.stringify(file)),
  ]);
  return { name, files: zipSync(Object.fromEntries(entries)) };
}

export const boxElement = (from: Vec3, to: Vec3, face: object = {}) => ({
  from,
  to,
  faces: Object.fromEntries(
    ['west', 'east', 'down', 'up', 'north', 'south'].map((side) => [side, { texture: '#all', ...face }]),
  ),
});

export const CROSS = [45, -45].map((angle) => ({
  from: [0, 0, 8],
  to: [16, 16, 8],
  rotation: { origin: [8, 8, 8], axis: 'y', angle, rescale: true },
  shade: false,
  faces: { north: { texture: '#all' }, south: { texture: '#all' } },
}));

/** The files of a block with one model and one texture. */
export const block = (
  name: string,
  texture: Uint8Array,
  elements: object[] = [boxElement([0, 0, 0], [16, 16, 16])],
  placement = {},
) => ({
  [`blockstates/${name}.json`]: { variants: { '': { model: `block/${name}`, ...placement } } },
  [`models/block/${name}.json`]: { textures: { all: `block/${name}` }, elements },
  [`textures/block/${name}.png`]: texture,
});

/** `cells` are block states, x fastest, then z, then y. */
export const schematic = (cells: string[], size: Vec3 = [cells.length, 1, 1]) => nbtFile(spongeTags(size, cells));

export const build = async (cells: string[], size?: Vec3) => readVoxels(await schematic(cells, size), 'build.schem');
