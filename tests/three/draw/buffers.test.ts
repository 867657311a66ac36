import type { BufferAttribute, InterleavedBufferAttribute } from 'three';
import { expect, test } from 'vitest';
import { FaceEncoder, TEXEL_WORDS } from '../../../src/mesh/face-texels.js';
import { TRIANGLE_CORNERS } from '../../../src/mesh/piece-mesh.js';
import { Cell } from '../../../src/stream/cell.js';
import { Batch } from '../../../src/three/draw/batch.js';
import { FaceCache } from '../../../src/three/draw/face-cache.js';
import { MeshStore } from '../../../src/three/draw/mesh-store.js';
import { FaceAtlas, NO_TEXELS } from '../../../src/three/material/face-atlas.js';
import { RangeAllocator } from '../../../src/three/material/range-allocator.js';
import { seededRandom } from '../../../src/voxels/random.js';
import { BRICK, FENCE, MATERIALS, STONE, meshScene, quadsOf, randomScene } from '../../mesh/scenes.js';

test('the allocator hands out the lowest range that is free, as a search of a bitmap does', () => {
  const random = seededRandom(1);
  const allocator = new RangeAllocator();
  const used = new Uint8Array(20_000);
  const held: [start: number, length: number][] = [];
  for (let step = 0; step < 3000; step++) {
    if (held.length > 0 && random() < 0.49) {
      const [[start, length]] = held.splice(Math.floor(random() * held.length), 1);
      allocator.free(start, length);
      used.fill(0, start, start + length);
    } else {
      const length = 1 + Math.floor(random() * 20);
      const start = used.findIndex((_, at) => !used[at] && !used.subarray(at, at + length).includes(1));
      expect(allocator.allocate(length)).toBe(start);
      used.fill(1, start, start + length);
      held.push([start, length]);
    }
    expect(allocator.end).toBe(used.lastIndexOf(1) + 1);
  }
});

/** Keeps copies of attributes as a GPU would: whole at first, and from then on only their flagged ranges. */
function simulateGpu() {
  const copies = new WeakMap<object, number[]>();
  return (attribute: BufferAttribute | InterleavedBufferAttribute) => {
    const buffer = 'data' in attribute ? attribute.data : attribute;
    const copy = copies.get(buffer) ?? [...buffer.array];
    for (const { start, count } of buffer.updateRanges)
      for (let at = start; at < start + count; at++) copy[at] = buffer.array[at];
    buffer.clearUpdateRanges();
    copies.set(buffer, copy);
    return copy;
  };
}

/** Keeps a copy of an atlas as a GPU would: whole for a new texture, and from then on only its flagged pages. */
function simulateTexture(atlas: FaceAtlas) {
  let [uploaded, copy] = [{}, new Uint32Array(0)];
  return () => {
    const { texture, texels } = atlas;
    const pageWords = texels.length / texture.image.depth;
    if (texture !== uploaded) [uploaded, copy] = [texture, texels.slice()];
    for (const page of texture.layerUpdates)
      copy.set(texels.subarray(page * pageWords, (page + 1) * pageWords), page * pageWords);
    texture.clearLayerUpdates();
    texture.onUpdate!(texture);
    return copy;
  };
}

test('a GPU that takes only the flagged parts of batches, and only now and then, draws the quads that were pushed', () => {
  const random = seededRandom(2);
  const [store, atlas] = [new MeshStore(), new FaceAtlas()];
  const meshes = [1, 2, 3, 4, 5, 6].flatMap((seed) => meshScene(randomScene(seed, [STONE, BRICK, FENCE], 12)));
  store.put(
    new Cell(0, true),
    meshes.map((mesh, key) => ({ key, mesh })),
  );
  const quads = meshes.map((mesh) => quadsOf(mesh));
  const batches = [0, 1, 2].map(() => new Batch(new FaceCache(atlas, new FaceEncoder(MATERIALS))));
  const [upload, uploadAtlas] = [simulateGpu(), simulateTexture(atlas)];
  const pushed = new Map<Batch, (typeof quads)[number]>();
  for (let frame = 0; frame < 200; frame++) {
    const filled = batches[frame % 3];
    const pieces = store.allPieces().filter(() => random() < frame / 2000);
    const lists = pieces.map(({ key }) => Int32Array.from(quads[key].keys()).filter(() => random() < 0.2));
    pieces.forEach((piece, at) => filled.push(piece, lists[at], lists[at].length));
    filled.commit(store.quadCount);
    pushed.set(
      filled,
      pieces.flatMap(({ key }, at) => [...lists[at]].map((quad) => quads[key][quad])),
    );

    // The batch that is drawn may have been filled frames ago, since when the others have moved within the atlas.
    const batch = batches[Math.floor(3 * random())];
    if (random() < 0.5 || !batch.visible) continue;
    const { index, attributes, drawRange } = batch.geometry;
    const [positions, normals, data] = [attributes.position, attributes.normal, attributes.voxelData].map(upload);
    const [vertices, texels] = [upload(index!).slice(0, drawRange.count), uploadAtlas()];
    const drawn = vertices.flatMap((vertex) => [
      ...positions.slice(3 * vertex, 3 * vertex + 3),
      ...normals.slice(4 * vertex, 4 * vertex + 3),
    ]);
    const expected = pushed.get(batch)!.flatMap(({ min, max, side }) => {
      const [u, v] = [0, 1, 2].filter((axis) => axis !== side >> 1);
      return TRIANGLE_CORNERS[side].flatMap((corner) => [
        ...min.with(u, (corner & 1 ? max : min)[u]).with(v, (corner & 2 ? max : min)[v]),
        ...[0, 0, 0].with(side >> 1, side & 1 ? 127 : -127),
      ]);
    });
    expect(drawn.join()).toBe(expected.join());
    const wrong = pushed.get(batch)!.filter((quad, at) => {
      const first = TEXEL_WORDS * data[2 * vertices[6 * at]];
      return quad.texels.some((word, offset) => word !== texels[first + offset]);
    });
    expect(wrong).toEqual([]);
  }

  const bytes = () => batches.reduce((sum, batch) => sum + batch.bytes, atlas.bytes);
  const before = bytes();
  store.remove(store.allPieces()[0].cell);
  for (const batch of batches) batch.commit(store.quadCount);
  expect(bytes()).toBeLessThan(before / 2);
});

test('the atlas keeps its texels as it grows, uploads only changed pages, and gives empty ones back', () => {
  const atlas = new FaceAtlas();
  const empty = atlas.bytes;
  const count = 100_000;
  const ranges = Array.from({ length: 20 }, (_, value) => {
    const range = atlas.exchange(NO_TEXELS, count);
    atlas.texels.fill(1 + value, TEXEL_WORDS * range.first, TEXEL_WORDS * (range.first + count));
    return range;
  });
  const lastWords = () => ranges.map(({ first }) => atlas.texels[TEXEL_WORDS * (first + count) - 1] - 1);
  expect(lastWords()).toEqual([...ranges.keys()]);
  expect(atlas.bytes / (20 * count)).toBeLessThan(21);
  expect(atlas.texture.image.depth).toBeLessThanOrEqual(256);
  atlas.texture.onUpdate!(atlas.texture);
  atlas.flag(ranges[7].first, ranges[7].first + 1);
  expect(atlas.texture.layerUpdates.size).toBe(1);
  for (const range of ranges.splice(1)) atlas.exchange(range, 0);
  expect([atlas.bytes < 32 * count, lastWords()]).toEqual([true, [0]]);
  atlas.exchange(ranges[0], 0);
  expect(atlas.bytes).toBe(empty);
});
