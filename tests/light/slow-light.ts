import { expect } from 'vitest';
import { FULL_SKY, emissionOf } from '../../src/light/light-value.js';
import { type Box, type Vec3, boxSize, growBox, vec3 } from '../../src/voxels/box.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { AIR_MATERIAL, createMaterial, occludes } from '../../src/voxels/materials.js';

export const MATERIALS = [
  AIR_MATERIAL,
  createMaterial('stone', 0x808080),
  createMaterial('glass', 0xffffff, { kind: 'translucent' }),
  createMaterial('slab', 0x808080, { shape: [[0, 0, 0, 16, 8, 16]] }),
  createMaterial('red lamp', 0xff0000, { emissive: 15 }),
  createMaterial('torch', 0xffc060, { kind: 'cutout', emissive: 9 }),
];

export const [STONE, GLASS, SLAB, LAMP, TORCH] = [1, 2, 3, 4, 5];

export function randomBox(random: () => number, within: Box, longest: number): Box {
  const min = vec3((axis) => within.min[axis] + Math.floor(random() * boxSize(within)[axis]));
  return { min, max: vec3((axis) => Math.min(within.max[axis], min[axis] + 1 + Math.floor(random() * longest))) };
}

/** Hollow and solid boxes with lamps and holes. */
export function randomVoxels(random: () => number, within: Box): ChunkStore {
  const voxels = new ChunkStore();
  for (let i = 0; i < 10; i++) {
    const box = randomBox(random, within, 30);
    voxels.fill(box, STONE);
    voxels.fill(growBox(box, -1), 0);
  }
  for (let i = 0; i < 30; i++) voxels.fill(randomBox(random, within, 3), Math.floor(random() * MATERIALS.length));
  return voxels;
}

/** The light in a box that holds every voxel with 15 to spare, by its definition: one channel, one voxel at a time. */
export function slowLight(voxels: ChunkStore, box: Box): Uint16Array {
  const [width, height] = boxSize(box);
  const ids = voxels.read(box);
  const opaque = Uint8Array.from(ids, (id) => Number(occludes(MATERIALS[id])));
  const emissions = MATERIALS.map(emissionOf);
  const sources = ids.map((id) => emissions[id]);
  for (let slice = 0; slice < ids.length; slice += width * height)
    for (let x = 0; x < width; x++) {
      for (let y = 0; y < height && !opaque[slice + x + y * width]; y++) sources[slice + x + y * width] |= FULL_SKY;
      for (let y = height - 1; y >= 0 && !opaque[slice + x + y * width]; y--)
        sources[slice + x + y * width] |= FULL_SKY;
    }
  const light = new Uint16Array(ids.length);
  const steps = [1, -1, width, -width, width * height, -width * height];
  for (const shift of [0, 4, 8, 12]) {
    const levels = sources.map((source) => (source >> shift) & 15);
    for (let level = 15; level > 1; level--)
      for (let i = levels.indexOf(level); i >= 0; i = levels.indexOf(level, i + 1))
        for (const step of steps) if (opaque[i + step] === 0 && levels[i + step] < level) levels[i + step] = level - 1;
    for (let i = 0; i < light.length; i++) if (!opaque[i]) light[i] |= levels[i] << shift;
  }
  return light;
}

/** Fails with the first voxel that differs. */
export function expectSameLight(light: ChunkStore, expected: Uint16Array, box: Box) {
  const [width, height] = boxSize(box);
  const actual = light.read(box);
  const i = actual.findIndex((value, index) => value !== expected[index]);
  const offset: Vec3 = [i % width, Math.floor(i / width) % height, Math.floor(i / width / height)];
  expect(actual[i]?.toString(16), `at ${vec3((axis) => box.min[axis] + offset[axis]).join()}`).toBe(
    expected[i]?.toString(16),
  );
}
