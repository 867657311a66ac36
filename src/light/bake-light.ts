import { ChunkStore, chunkKey } from '../voxels/chunk-store.js';
import { type Material, occludes } from '../voxels/materials.js';
import { LightChunk, ROWS } from './light-chunk.js';
import { COLOR_SHIFTS, FULL_SKY, MAX_LIGHT, SKY_SHIFT, emissionOf, lightChannel } from './light-value.js';

// What a step of one chunk along each axis adds to a key.
const [X, Y, Z] = [chunkKey(1, 0, 0), chunkKey(0, 1, 0), chunkKey(0, 0, 1)].map((key) => key - chunkKey(0, 0, 0));
const SIDE_STEPS = [-X, X, -Y, Y, -Z, Z];

/**
 * Sky light and coloured block light. Each loses one level a voxel and passes through all that does not occlude.
 *
 * The sky surrounds a level: in each column, all is at full sky light from the top down to the highest occluder, and
 * from the bottom up to the lowest. So light does not depend on the level's bounds, and open air costs nothing.
 */
export function bakeLight(voxels: ChunkStore, materials: readonly Material[]): ChunkStore {
  const traits = Int32Array.from(materials, (material) => (emissionOf(material) << 1) | Number(occludes(material)));
  const columns = chunkColumns(voxels);
  const chunks = new Map(columns.flat().map((key) => [key, new LightChunk()]));
  for (const [key, chunk] of voxels.chunks) chunks.get(key)!.scan(chunk, traits);

  for (const column of columns) shadeColumn(column.map((key) => chunks.get(key)!));
  floodSky(link(chunks));
  const glowing = chunksNearEmitters(chunks);
  for (const shift of COLOR_SHIFTS) floodColor(glowing, shift);

  const light = new ChunkStore(FULL_SKY);
  for (const [key, chunk] of chunks) if (chunk.light) light.chunks.set(key, chunk.light);
  return light;
}

/** For each column of chunks, its keys from the lowest stored chunk to the highest. */
function chunkColumns(voxels: ChunkStore): number[][] {
  const spans = new Map<number, [low: number, high: number]>();
  for (const key of voxels.chunks.keys()) {
    const column = key & ~(Z - Y);
    const [low, high] = spans.get(column) ?? [key, key];
    spans.set(column, [Math.min(low, key), Math.max(high, key)]);
  }
  return [...spans.values()].map(([low, high]) => Array.from({ length: (high - low) / Y + 1 }, (_, i) => low + i * Y));
}

function link(chunks: Map<number, LightChunk>): LightChunk[] {
  for (const [key, chunk] of chunks) chunk.neighbours = SIDE_STEPS.map((step) => chunks.get(key + step));
  return [...chunks.values()];
}

/** The chunks with emitters and the 26 around each, added where missing. Light travels less than a chunk. */
function chunksNearEmitters(chunks: Map<number, LightChunk>): LightChunk[] {
  const near = new Set([...chunks.keys()].filter((key) => chunks.get(key)!.emitters.size > 0));
  for (const step of [X, Y, Z]) for (const key of Array.from(near)) near.add(key - step).add(key + step);
  for (const key of near) if (!chunks.has(key)) chunks.set(key, new LightChunk());
  return link(new Map(Array.from(near, (key) => [key, chunks.get(key)!])));
}

/** Sets each chunk's `front` to the shaded voxels: those from a column's lowest occluder to its highest. */
function shadeColumn(column: LightChunk[]): void {
  const seen = new Int32Array(32);
  for (const { opaque, front } of column)
    for (let row = 0; row < ROWS; row++) front[row] = seen[row >> 5] |= opaque[row];
  seen.fill(0);
  for (const { opaque, front } of column.toReversed())
    for (let row = ROWS - 1; row >= 0; row--) front[row] &= seen[row >> 5] |= opaque[row];
}

function floodSky(chunks: LightChunk[]): void {
  for (const chunk of chunks) chunk.openToSky();
  for (let level = MAX_LIGHT - 1; level > 0; level--) moveFront(chunks, level << SKY_SHIFT);
}

function floodColor(chunks: LightChunk[], shift: number): void {
  for (const chunk of chunks) {
    chunk.dropFront();
    chunk.closed.set(chunk.opaque);
  }
  for (let level = MAX_LIGHT; level > 0; level--) {
    moveFront(chunks, level << shift);
    for (const chunk of chunks)
      for (const [emission, sources] of chunk.emitters)
        if (lightChannel(emission, shift) === level) chunk.emit(sources, level << shift);
  }
}

function moveFront(chunks: LightChunk[], value: number): void {
  for (const chunk of chunks) chunk.spread();
  for (const chunk of chunks) chunk.advance(value);
}
