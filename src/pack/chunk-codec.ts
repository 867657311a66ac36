import { CHUNK_VOLUME, type Chunk } from '../voxels/chunk-store.js';
import { unpackBlock } from './block.js';
import { ByteReader, ByteWriter, damaged } from './bytes.js';

// A layer is a list of runs. In a run, each value is its neighbour along -x, -y or -z plus one fixed delta. With no
// delta that is a solid stretch, or a copy of the last row or slab; with one, it is how light fades.

const STRIDES = [1, 32, 1024];
const HAS_DELTA = 4;

/** A run with a delta takes more bytes, so it is chosen only when it is longer by more than this. */
const DELTA_COST = 1;

/** What a chunk's block holds. A layer is absent where it is all air, or all open sky. */
export interface ChunkLayers {
  voxels?: Chunk;
  light?: Chunk;
}

/** Returns the payload of a chunk's block. */
export function encodeChunk({ voxels, light }: ChunkLayers): Uint8Array {
  const writer = new ByteWriter();
  writer.varint((voxels ? 1 : 0) | (light ? 2 : 0));
  if (voxels) writeLayer(writer, voxels);
  if (light) writeLayer(writer, light);
  return writer.finish();
}

/** Decodes a chunk's block. A voxel whose value is not below `limit` means that the block is damaged. */
export function decodeChunk(block: Uint8Array, limit: number, withLight = true): ChunkLayers {
  const reader = new ByteReader(unpackBlock(block));
  const layers = reader.varint();
  return {
    voxels: layers & 1 ? readLayer(reader, limit) : undefined,
    light: layers & 2 && withLight ? readLayer(reader, 0x10000) : undefined,
  };
}

function writeLayer(writer: ByteWriter, values: Chunk): void {
  writer.varint(values[0]);
  for (let at = 1; at < CHUNK_VOLUME;) at += writeRun(writer, values, at);
}

/** Writes the best run that starts at `at`, and returns its length. */
function writeRun(writer: ByteWriter, values: Chunk, at: number): number {
  let bestScore = -1;
  let bestLength = 0;
  let bestAxis = 0;
  let bestDelta = 0;
  for (let axis = 0; axis < 3 && STRIDES[axis] <= at; axis++) {
    const stride = STRIDES[axis];
    const delta = values[at] - values[at - stride];
    const length = runEnd(values, at, stride, delta) - at;
    const score = delta === 0 ? length : length - DELTA_COST;
    if (score <= bestScore) continue;
    bestScore = score;
    bestLength = length;
    bestAxis = axis;
    bestDelta = delta;
  }
  writer.varint(((bestLength - 1) << 3) | (bestDelta === 0 ? 0 : HAS_DELTA) | bestAxis);
  if (bestDelta !== 0) writer.signed(bestDelta);
  return bestLength;
}

function runEnd(values: Chunk, at: number, stride: number, delta: number): number {
  let end = at + 1;
  while (end < CHUNK_VOLUME && values[end] - values[end - stride] === delta) end++;
  return end;
}

function readLayer(reader: ByteReader, limit: number): Chunk {
  const values = new Uint16Array(CHUNK_VOLUME);
  values[0] = reader.varint();
  let highest = values[0];
  for (let at = 1; at < CHUNK_VOLUME;) {
    const head = reader.varint();
    const end = at + (head >>> 3) + 1;
    const stride = 1 << (5 * (head & 3));
    if (stride > at || end > CHUNK_VOLUME) throw damaged('a run leaves its chunk');
    if (head & HAS_DELTA) highest = Math.max(highest, addRun(values, at, end, stride, reader.signed()));
    else copyRun(values, at, end, stride);
    at = end;
  }
  if (highest >= limit) throw damaged('a voxel has no material');
  return values;
}

/** Returns the highest value written. */
function addRun(values: Chunk, at: number, end: number, stride: number, delta: number): number {
  let highest = 0;
  for (; at < end; at++) {
    const value = (values[at - stride] + delta) & 0xffff;
    values[at] = value;
    if (value > highest) highest = value;
  }
  return highest;
}

function copyRun(values: Chunk, at: number, end: number, stride: number): void {
  // A long run repeats with the period `stride`, so each native copy can be twice as long as the last.
  const from = at - stride;
  while (end - at > 64) {
    const length = Math.min(at - from, end - at);
    values.copyWithin(at, from, from + length);
    at += length;
  }
  for (; at < end; at++) values[at] = values[at - stride];
}
