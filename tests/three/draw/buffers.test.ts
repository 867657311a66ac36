import type { BufferAttribute, InterleavedBufferAttribute } from 'three';
import { expect, test } from 'vitest';
import { FACE_WORDS, TRIANGLE_CORNERS } from '../../../src/mesh/piece-mesh.js';
import { Cell } from '../../../src/stream/cell.js';
import { Batch } from '../../../src/three/draw/batch.js';
import { MeshStore } from '../../../src/three/draw/mesh-store.js';
import { FaceAtlas } from '../../../src/three/material/face-atlas.js';
import { RangeAllocator } from '../../../src/three/material/range-allocator.js';
import { seededRandom } from '../../../src/voxels/random.js';
import { FENCE, STONE, meshScene, quadsOf, randomScene } from '../../mesh/scenes.js';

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

test('a GPU that takes only the flagged ranges of a batch, and only now and then, draws the quads that were pushed', () => {
  const random = seededRandom(2);
  const store = new MeshStore(new FaceAtlas());
  const meshes = [1, 2, 3, 4, 5, 6].flatMap((seed) => meshScene(randomScene(seed, [STONE, FENCE])));
  store.put(
    new Cell(0, true),
    meshes.map((mesh, key) => ({ key, mesh })),
  );
  const quads = meshes.map((mesh) => quadsOf(mesh));
  const [batch, upload] = [new Batch('opaque'), simulateGpu()];
  for (let frame = 0; frame < 200; frame++) {
    const pieces = store.allPieces().filter(() => random() < 0.08);
    const lists = pieces.map(({ key }) => Int32Array.from(quads[key].keys()).filter(() => random() < 0.2));
    batch.begin(pieces, store.quadCount);
    pieces.forEach((piece, at) => batch.push(piece, lists[at], lists[at].length));
    batch.end();
    if (random() < 0.5 || !batch.visible) continue;
    const { index, attributes, drawRange } = batch.geometry;
    const [positions, normals] = [upload(attributes.position), upload(attributes.normal)];
    const drawn = upload(index!)
      .slice(0, drawRange.count)
      .flatMap((vertex) => [
        ...positions.slice(3 * vertex, 3 * vertex + 3),
        ...normals.slice(4 * vertex, 4 * vertex + 3),
      ]);
    const expected = pieces.flatMap(({ key }, at) =>
      [...lists[at]].flatMap((quad) => {
        const { min, max, side } = quads[key][quad];
        const [u, v] = [0, 1, 2].filter((axis) => axis !== side >> 1);
        return TRIANGLE_CORNERS[side].flatMap((corner) => [
          ...min.with(u, (corner & 1 ? max : min)[u]).with(v, (corner & 2 ? max : min)[v]),
          ...[0, 0, 0].with(side >> 1, side & 1 ? 127 : -127),
        ]);
      }),
    );
    expect(drawn.join()).toBe(expected.join());
  }

  const before = batch.bytes;
  store.remove(store.allPieces()[0].cell);
  batch.begin([], store.quadCount);
  expect(batch.bytes).toBeLessThan(before / 2);
});

test('the atlas shrinks when few faces are left, even if they lie at its end, and they keep their colours', () => {
  const store = new MeshStore(new FaceAtlas());
  const [mesh] = meshScene(randomScene(1, [STONE]));
  const cells = Array.from({ length: 40 }, (_, leaf) => new Cell(leaf, true));
  for (const cell of cells)
    store.put(cell, [{ key: 0, mesh: { ...mesh, faces: new Uint32Array(FACE_WORDS * 10_000).fill(cell.leaf) } }]);
  const before = store.atlas.bytes;
  for (const cell of cells) if (cell.leaf % 10 < 9) store.remove(cell);
  expect(store.atlas.bytes).toBeLessThan(before / 2);
  const colours = store.allPieces().map(({ firstFace }) => store.atlas.colorWord(firstFace + 9999));
  expect(colours).toEqual([9, 19, 29, 39]);
});

test('the atlas keeps its faces as it grows, uploads only changed pages, and gives empty ones back', () => {
  const atlas = new FaceAtlas();
  const empty = atlas.bytes;
  const count = 100_000;
  const firsts = Array.from({ length: 50 }, (_, color) => atlas.add(new Uint32Array(FACE_WORDS * count).fill(color)));
  expect(firsts.map((first) => atlas.colorWord(first + count - 1))).toEqual([...firsts.keys()]);
  expect(atlas.bytes / (50 * count)).toBeLessThan(15.1);
  expect(atlas.texture.image.depth).toBeLessThanOrEqual(256);
  atlas.texture.onUpdate!(atlas.texture);
  atlas.write(firsts[7], Uint32Array.of(1, 2, 3));
  expect(atlas.texture.layerUpdates.size).toBe(1);
  for (const first of firsts.slice(1)) atlas.remove(first, count);
  expect([atlas.bytes < 24 * count, atlas.colorWord(count - 1)]).toEqual([true, 0]);
  atlas.remove(firsts[0], count);
  expect(atlas.bytes).toBe(empty);
});
