import { type Box, type Vec3, boxSize, intersectBox, isEmptyBox, vec3 } from '../voxels/box.js';
import { type ChunkStore, chunkBox, chunkKeysIn, indexInChunk } from '../voxels/chunk-store.js';
import { VoxleafError } from '../voxels/errors.js';
import type { Material } from '../voxels/materials.js';
import type { VoxelModel } from '../voxels/voxel-model.js';

/** The longest edge of one MagicaVoxel model. */
const TILE_SIZE = 256;

/** Bytes that are joined once, at the end. */
type Parts = Uint8Array[];

const encoder = new TextEncoder();

const lengthOf = (parts: Parts): number => parts.reduce((sum, part) => sum + part.length, 0);

function ints(...values: number[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(4 * values.length));
  values.forEach((value, index) => view.setInt32(4 * index, value, true));
  return new Uint8Array(view.buffer);
}

function dictionary(entries: Record<string, string | number> = {}): Parts {
  const texts = Object.entries(entries).flatMap((entry) => entry.map((text) => encoder.encode(String(text))));
  return [ints(texts.length / 2), ...texts.flatMap((text) => [ints(text.length), text])];
}

const section = (id: string, ...parts: Parts): Parts => [encoder.encode(id), ints(lengthOf(parts), 0), ...parts];

const transformNode = (id: number, child: number, layer: number, frame?: Record<string, string>): Parts =>
  section('nTRN', ints(id), ...dictionary(), ints(child, -1, layer, 1), ...dictionary(frame));

function tilesOf(bounds: Box): Box[] {
  const tiles: Box[] = [];
  if (isEmptyBox(bounds)) return tiles;
  for (let z = bounds.min[2]; z < bounds.max[2]; z += TILE_SIZE)
    for (let y = bounds.min[1]; y < bounds.max[1]; y += TILE_SIZE)
      for (let x = bounds.min[0]; x < bounds.max[0]; x += TILE_SIZE)
        tiles.push(intersectBox(bounds, { min: [x, y, z], max: [x + TILE_SIZE, y + TILE_SIZE, z + TILE_SIZE] }));
  return tiles;
}

/** The voxels of a tile as XYZI records: Z up, from the tile's corner. */
function tileRecords(voxels: ChunkStore, tile: Box): Parts {
  const records = new DataView(new ArrayBuffer(4 * 32 ** 3));
  const [left, bottom, back] = [tile.min[0], tile.min[1], tile.max[2] - 1];
  return chunkKeysIn(tile).flatMap((key) => {
    const chunk = voxels.chunks.get(key);
    if (!chunk) return [];
    const { min, max } = intersectBox(tile, chunkBox(key));
    let length = 0;
    for (let z = min[2]; z < max[2]; z++)
      for (let y = min[1]; y < max[1]; y++)
        for (let x = min[0]; x < max[0]; x++) {
          const id = chunk[indexInChunk(x, y, z)];
          if (id === 0) continue;
          records.setInt32(length, (x - left) | ((back - z) << 8) | ((y - bottom) << 16) | (id << 24), true);
          length += 4;
        }
    return length > 0 ? [new Uint8Array(records.buffer.slice(0, length))] : [];
  });
}

function materialSection({ kind, opacity, emissive }: Material, id: number): Parts {
  const seeThrough = kind === 'translucent' || kind === 'cutout';
  if (!seeThrough && emissive === 0) return [];
  const transparency = Math.max(0.01, 1 - opacity).toFixed(2);
  const properties = {
    _type: !seeThrough ? '_emit' : emissive > 0 ? '_blend' : '_glass',
    ...(seeThrough && { _trans: transparency, _alpha: transparency }),
    ...(emissive > 0 && { _emit: (emissive / 15).toFixed(6) }),
  };
  return section('MATL', ints(id), ...dictionary(properties));
}

/**
 * Writes a MagicaVoxel file that reads back with the same coordinates, material ids, colours, glass and emission.
 * The format has no place for names, shapes or `solid`: material 12 reads back as the cube `color-12`.
 */
export function writeVox({ voxels, materials }: VoxelModel): Uint8Array<ArrayBuffer> {
  if (materials.length > 256)
    throw new VoxleafError('limit', `a .vox file holds 255 materials, and this model has ${materials.length - 1}`);
  const tiles = tilesOf(voxels.measure().bounds)
    .map((box) => ({ box, records: tileRecords(voxels, box) }))
    .filter(({ records }) => records.length > 0);
  if (tiles.length === 0) throw new VoxleafError('input', 'the model has no voxels to write');

  const models: Parts = [];
  const nodes: Parts = [];
  tiles.forEach(({ box, records }, index) => {
    const [width, height, depth] = boxSize(box);
    const size: Vec3 = [width, depth, height];
    const corner = [box.min[0], -box.max[2], box.min[1]];
    const pivot = vec3((axis) => corner[axis] + (size[axis] >> 1));
    models.push(...section('SIZE', ints(...size)), ...section('XYZI', ints(lengthOf(records) / 4), ...records));
    nodes.push(
      ...transformNode(2 + 2 * index, 3 + 2 * index, 0, { _t: pivot.join(' ') }),
      ...section('nSHP', ints(3 + 2 * index), ...dictionary(), ints(1, index), ...dictionary()),
    );
  });
  const palette = new DataView(new ArrayBuffer(1024));
  for (let id = 1; id <= 256; id++)
    palette.setUint32(4 * (id - 1), ((materials.at(id)?.color ?? 0x808080) << 8) | 0xff);

  const children = [
    ...models,
    ...transformNode(0, 1, -1),
    ...section('nGRP', ints(1), ...dictionary(), ints(tiles.length, ...tiles.map((_, index) => 2 + 2 * index))),
    ...nodes,
    ...section('RGBA', new Uint8Array(palette.buffer)),
    ...materials.flatMap(materialSection),
  ];
  const parts = [encoder.encode('VOX '), ints(150), encoder.encode('MAIN'), ints(0, lengthOf(children)), ...children];
  const bytes = new Uint8Array(lengthOf(parts));
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}
