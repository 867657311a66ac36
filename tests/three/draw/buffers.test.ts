import { type BufferAttribute, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { Batch } from '../../../src/three/draw/batch.js';
import { RangeAllocator } from '../../../src/three/draw/range-allocator.js';
import { VertexPool } from '../../../src/three/draw/vertex-pool.js';
import { seededRandom } from '../../../src/voxels/random.js';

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

test('a GPU that takes only the flagged ranges of a batch, and only now and then, has all its indices', () => {
  const random = seededRandom(2);
  const ranges = Array.from({ length: 12 }, (_, at) => Uint32Array.from({ length: 150 * at }, () => 1e6 * random()));
  const shown = ranges.map(() => false);
  const batch = new Batch(new VertexPool([0, 0, 0], 64));
  let [gpu, uploaded]: [Uint32Array, BufferAttribute?] = [new Uint32Array()];
  for (let frame = 0; frame < 1500; frame++) {
    shown[Math.floor(random() * shown.length)] = random() < 0.6;
    const pushed = ranges.filter((_, at) => shown[at]);
    batch.begin();
    for (const range of pushed) batch.push(range);
    batch.end();
    // The long wait overflows the list of ranges.
    if (random() < 0.5 || (frame > 200 && frame < 1300)) continue;
    const index = batch.geometry.index!;
    if (index !== uploaded) gpu = (uploaded = index).array.slice() as Uint32Array;
    for (const { start, count } of index.updateRanges) gpu.set(index.array.subarray(start, start + count), start);
    index.clearUpdateRanges();
    expect(gpu.subarray(0, batch.geometry.drawRange.count).join()).toBe(pushed.flatMap((range) => [...range]).join());
  }
});

test('a pool that grows keeps its vertices, and batches move to its new buffer', () => {
  const pool = new VertexPool([4032, 0, 0], 64);
  const batch = new Batch(pool);
  const vertex = new Uint32Array(Int16Array.of(-16, 32, 8, 7, 0, 0).buffer);
  const first = pool.add(vertex);
  batch.end();
  const last = pool.add(new Uint32Array(3 * 300_000)) + 300_000;
  batch.end();
  expect([pool.position(first, new Vector3()).toArray(), pool.material(first)]).toEqual([[4031, 2, 0.5], 7]);
  expect(batch.geometry.getAttribute('position').count).toBeGreaterThanOrEqual(last);
});
