import { deflateSync, gzipSync } from 'node:zlib';
import { Int8 } from 'nbtify';
import type { Archive } from '../../src/import/archive.js';
import { int, nbtFile } from './files.js';

// A small writer of Minecraft saves, which shares no code with the reader.

/** Gives a block state such as `oak_log[axis=x]`, by its place in a section. */
export type BlockAt = (x: number, y: number, z: number) => string;

export const DATA_VERSIONS = { '1.13': 1631, '1.15': 2230, '1.16': 2586, '1.18': 2975, '26.3': 5023 };
export type Version = keyof typeof DATA_VERSIONS;

const cube = <Value>(edge: number, at: (x: number, y: number, z: number) => Value) =>
  Array.from({ length: edge ** 3 }, (_, i) => at(i % edge, Math.floor(i / edge ** 2), Math.floor(i / edge) % edge));

function paletted(cells: string[], minBits: number, isPadded: boolean) {
  const palette = [...new Set(cells)];
  const bits = Math.max(minBits, Math.ceil(Math.log2(palette.length)));
  const aWord = Math.floor(64 / bits);
  const words = new BigUint64Array(Math.ceil(isPadded ? cells.length / aWord : (cells.length * bits) / 64));
  cells.forEach((cell, index) => {
    const bit = isPadded ? 64 * Math.floor(index / aWord) + (index % aWord) * bits : index * bits;
    const value = BigInt(palette.indexOf(cell)) << BigInt(bit % 64);
    words[bit >> 6] |= value;
    if (value >> 64n) words[(bit >> 6) + 1] |= value >> 64n;
  });
  return { palette, data: new BigInt64Array(words.buffer) };
}

function stateTag(state: string, version: Version) {
  const [name, list] = state.split(/[[\]]/);
  const properties = list && Object.fromEntries(list.split(',').map((pair) => pair.split('=')));
  if (version === '26.3') return properties ? { id: `minecraft:${name}`, properties } : { '': `minecraft:${name}` };
  return { Name: `minecraft:${name}`, ...(properties && { Properties: properties }) };
}

export interface ChunkOptions {
  version?: Version;
  status?: string;
  /** The section that `blockAt` fills. */
  y?: number;
  /** Whether a place is in a swamp and not in plains. */
  isSwamp?: (x: number, y: number, z: number) => boolean;
}

export function chunkTags(
  blockAt: BlockAt,
  { version = '1.18', status, y = 0, isSwamp = () => false }: ChunkOptions = {},
) {
  const DataVersion = int(DATA_VERSIONS[version]);
  const blocks = paletted(cube(16, blockAt), 4, DATA_VERSIONS[version] > 2500);
  const palette = blocks.palette.map((state) => stateTag(state, version));
  const swamps = cube(4, (x, up, z) => isSwamp(4 * x, 4 * up, 4 * z));
  const Y = new Int8(y);
  if (DATA_VERSIONS[version] > 2800) {
    const biomes = paletted(
      swamps.map((is) => (is ? 'minecraft:swamp' : 'minecraft:plains')),
      1,
      true,
    );
    const sections = [{ Y, block_states: { palette, ...(palette.length > 1 && { data: blocks.data }) }, biomes }];
    return { DataVersion, Status: status ?? 'minecraft:full', sections };
  }
  const Biomes =
    version === '1.13'
      ? Int32Array.from({ length: 256 }, (_, i) => (isSwamp(i & 15, 0, i >> 4) ? 6 : 1))
      : Int32Array.from({ length: 1024 }, (_, i) => (swamps[i - 64 * y] ? 6 : 1));
  const Sections = [{ Y: new Int8(-1) }, { Y, Palette: palette, BlockStates: blocks.data }];
  return {
    DataVersion,
    Level: { Status: status ?? (version === '1.13' ? 'postprocessed' : 'full'), Biomes, Sections },
  };
}

/** A chunk of 1.2 to 1.12. `blockAt` gives an id and a data value for the two lowest sections. */
export function numericChunkTags(blockAt: (x: number, y: number, z: number) => number[], biome = 1) {
  const Sections = [1, 0].map((section) => {
    const cells = cube(16, (x, y, z) => blockAt(x, y + 16 * section, z));
    const nibbles = (of: (block: number[]) => number) =>
      Int8Array.from({ length: 2048 }, (_, i) => of(cells[2 * i]) | (of(cells[2 * i + 1]) << 4));
    const Blocks = Int8Array.from(cells, ([id]) => id);
    return { Y: new Int8(section), Blocks, Add: nibbles(([id]) => id >> 8), Data: nibbles(([, data = 0]) => data) };
  });
  return { Level: { Sections, Biomes: new Int8Array(256).fill(biome) } };
}

/** Writes lz4-java's stream: a stored block, and one in which each run of a byte is a match. */
function lz4(data: Uint8Array) {
  const block = (method: number, packed: Uint8Array, length: number) =>
    Buffer.concat([
      Buffer.from('LZ4Block'),
      Buffer.of(method),
      Buffer.from(Int32Array.of(packed.length, length, 0).buffer),
      packed,
    ]);
  const extension = (length: number) =>
    length < 15 ? [] : [...Array(Math.floor((length - 15) / 255)).fill(255), (length - 15) % 255];
  const packed: number[] = [];
  let start = 10;
  const literals = (end: number, match: number) =>
    packed.push(
      (Math.min(15, end - start) << 4) | Math.min(15, match),
      ...extension(end - start),
      ...data.subarray(start, end),
    );
  for (let at = start + 1; at < data.length; at++) {
    let run = 0;
    while (at + run < data.length - 5 && data[at + run] === data[at - 1]) run++;
    if (run < 4) continue;
    literals(at, run - 4);
    packed.push(1, 0, ...extension(run - 4));
    start = at += run;
  }
  literals(data.length, 0);
  return Buffer.concat([
    block(0x16, data.subarray(0, 10), 10),
    block(0x26, Uint8Array.from(packed), data.length - 10),
    block(0x16, Buffer.of(), 0),
  ]);
}

export const COMPRESSIONS = { gzip: gzipSync, zlib: deflateSync, none: (data: Uint8Array) => data, lz4 };

/** Returns a chunk's compression type and its data. */
export async function stored(tags: object, compression: keyof typeof COMPRESSIONS = 'zlib') {
  const type = Object.keys(COMPRESSIONS).indexOf(compression) + 1;
  return Buffer.concat([Buffer.of(type), COMPRESSIONS[compression](await nbtFile(tags, null))]);
}

/** Writes the regions that hold these chunks, each of which is given by its coordinates and what `stored` returned. */
export function regionFiles(chunks: [x: number, z: number, data: Buffer][], folder = 'region/') {
  const regions = new Map<string, { header: Buffer; parts: Buffer[]; sectors: number; places: Map<Buffer, number> }>();
  for (const [x, z, data] of chunks) {
    const path = `${folder}r.${x >> 5}.${z >> 5}.mca`;
    if (!regions.has(path)) regions.set(path, { header: Buffer.alloc(8192), parts: [], sectors: 2, places: new Map() });
    const region = regions.get(path)!;
    if (!region.places.has(data)) {
      const sectors = Math.ceil((data.length + 4) / 4096);
      const part = Buffer.alloc(4096 * sectors);
      data.copy(part, part.writeUInt32BE(data.length));
      region.parts.push(part);
      region.places.set(data, (region.sectors << 8) | sectors);
      region.sectors += sectors;
    }
    region.header.writeUInt32BE(region.places.get(data)!, 4 * ((x & 31) + 32 * (z & 31)));
  }
  return Object.fromEntries([...regions].map(([path, { header, parts }]) => [path, Buffer.concat([header, ...parts])]));
}

export const folderOf = (files: Record<string, Uint8Array>): Archive =>
  new Map(Object.entries(files).map(([path, bytes]) => [path, async (length?: number) => bytes.subarray(0, length)]));

/** A save with a floor of two chunks at y 0 in the overworld, a player on it, and one chunk in the Nether. */
export async function smallSave(): Promise<Record<string, Uint8Array>> {
  const floor = (block: string) => stored(chunkTags((_, y) => (y === 0 ? block : 'air')));
  const grass = await floor('grass_block');
  return {
    ...regionFiles([
      [-1, 0, grass],
      [0, 0, grass],
    ]),
    ...regionFiles([[0, 0, await floor('netherrack')]], 'DIM-1/region/'),
    'level.dat': await nbtFile({
      Data: { DataVersion: int(2975), Player: { Pos: [-3.5, 1, 4.5], Rotation: [90, 0] } },
    }),
    'stats/player.json': Buffer.from('{}'),
  };
}
