import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Body } from '../../../src/three/walker/body.js';
import { Collider, type ColliderOptions } from '../../../src/three/walker/collider.js';
import { NO_INTENT, type WalkIntent } from '../../../src/three/walker/intent.js';
import { type Box, type Vec3, boxContains, boxOf, boxesOverlap, growBox } from '../../../src/voxels/box.js';
import { ChunkStore } from '../../../src/voxels/chunk-store.js';
import { AIR_MATERIAL, createMaterial } from '../../../src/voxels/materials.js';
import { seededRandom } from '../../../src/voxels/random.js';

const [STONE, SLAB, CARPET, PANE, WATER] = [1, 2, 3, 4, 5];
const materials = [
  AIR_MATERIAL,
  createMaterial('stone', 0),
  createMaterial('slab', 0, { shape: [[0, 0, 0, 16, 8, 16]] }),
  createMaterial('carpet', 0, { shape: [[0, 0, 0, 16, 1, 16]] }),
  createMaterial('pane', 0, { kind: 'translucent', shape: [[7, 0, 0, 9, 16, 16]] }),
  createMaterial('water', 0, { kind: 'translucent', solid: false }),
];

/** A floor whose top is y = 0, with a body on it at the origin that faces +x. */
function yard({ height = 1.8, props = undefined as ColliderOptions['meetsProp'] } = {}) {
  const voxels = new ChunkStore();
  const doors: Box[] = [];
  const unloaded: Box[] = [];
  const fill = (min: Vec3, max: Vec3, id: number) => voxels.fill({ min, max }, id);
  fill([-20, -1, -20], [120, 0, 20], STONE);
  const peekVoxel = (x: number, y: number, z: number) =>
    unloaded.some((box) => boxContains(box, x, y, z)) ? undefined : voxels.get(x, y, z);
  const body = new Body(new Collider({ materials, peekVoxel, closedDoors: () => doors }, { meetsProp: props }), height);
  body.yaw = -Math.PI / 2;
  const run = (seconds: number, intent: Partial<WalkIntent> = {}, rate = 60) => {
    let highest = body.position[1];
    for (let frame = 0; frame < seconds * rate; frame++) {
      body.advance(1 / rate, { ...NO_INTENT, ...intent });
      highest = Math.max(highest, body.position[1]);
    }
    return highest;
  };
  run(0.1);
  return { body, voxels, doors, unloaded, fill, run };
}

describe('walking', () => {
  test('stops at a wall and slides along it', () => {
    const { body, fill, run } = yard();
    fill([3, 0, -20], [4, 3, 20], STONE);
    run(2, { forward: 1, right: 1 });
    expect(body.position[0]).toBeCloseTo(2.7);
    expect(body.position[2]).toBeGreaterThan(5);
    expect(body.position[1]).toBe(0);
  });

  test('speed scales with the body, sprinting is faster, and a diagonal is not', () => {
    const distance = (height: number, intent: Partial<WalkIntent>) => {
      const { body, run } = yard({ height });
      run(1, intent);
      return Math.hypot(...body.position);
    };
    const walk = distance(1.8, { forward: 1 });
    expect(walk).toBeCloseTo(4, 0);
    expect(distance(18, { forward: 1 })).toBeCloseTo(10 * walk);
    expect(distance(1.8, { forward: 1, sprint: true })).toBeCloseTo(1.9 * walk);
    expect(distance(1.8, { forward: 1, right: 1 })).toBeCloseTo(walk);
  });

  test('climbs stairs of whole voxels, with an eye that rises smoothly', () => {
    const { body, fill, run } = yard();
    for (let stair = 1; stair <= 5; stair++) fill([1 + stair, 0, -2], [40, stair, 2], STONE);
    for (let frame = 0; frame < 150; frame++) {
      const before = body.eye[1];
      run(1 / 60, { forward: 1 });
      expect(Math.abs(body.eye[1] - before)).toBeLessThan(0.25);
    }
    expect(body.position[1]).toBeCloseTo(5);
  });

  test('a tall body steps up a third of its height and no more', () => {
    const { body, fill, run } = yard({ height: 18 });
    fill([10, 0, -20], [60, 6, 20], STONE);
    fill([30, 6, -20], [60, 13, 20], STONE);
    run(2, { forward: 1 });
    expect(body.position[0]).toBeCloseTo(27);
    expect(body.position[1]).toBeCloseTo(6);
  });

  test('steps onto a carpet under a lintel', () => {
    const { body, fill, run } = yard();
    fill([3, 0, -2], [4, 1, 2], CARPET);
    fill([3, 2, -2], [4, 6, 2], STONE);
    expect(run(2, { forward: 1 })).toBeCloseTo(1 / 16);
    expect(body.position[0]).toBeGreaterThan(6);
  });

  test('collides with shapes, and wades through what is not solid', () => {
    const { body, fill, run } = yard();
    fill([1, 0, -2], [2, 3, 2], WATER);
    fill([2, 0, -2], [5, 1, 2], SLAB);
    fill([5, 0, -2], [6, 3, 2], PANE);
    run(2, { forward: 1 });
    expect(body.position[0]).toBeCloseTo(5 + 7 / 16 - 0.3);
    expect(body.position[1]).toBeCloseTo(0.5);
  });

  test.each([10, 60, 240])('jumps a little over one voxel at %i frames a second', (rate) => {
    const { body, run } = yard();
    run(1 / rate, { up: 1 }, rate);
    expect(run(1, {}, rate)).toBeCloseTo(1.296, 1);
    expect(body.grounded).toBe(true);
  });

  test('a door stops it until it opens, and pushes it aside on closing', () => {
    const { body, doors, run } = yard();
    const door = boxOf([3, 0, -2], [4, 4, 2]);
    doors.push(door);
    run(2, { forward: 1 });
    expect(body.position[0]).toBeCloseTo(2.7);
    doors.pop();
    run(0.3, { forward: 1 });
    expect(boxesOverlap(body.box, door)).toBe(true);
    doors.push(door);
    run(1 / 60);
    expect(boxesOverlap(growBox(body.box, -1e-4), door)).toBe(false);
    expect(body.position[1]).toBe(0);
  });

  test('climbs out of rock', () => {
    const { body, fill, run } = yard();
    fill([-10, 0, -10], [10, 12, 10], STONE);
    run(1);
    expect(body.position[1]).toBeCloseTo(12);
  });

  test('grows only as far as the room allows, away from the walls', () => {
    const { body, fill, run } = yard();
    fill([-20, 5, -20], [8, 6, 20], STONE);
    fill([-2, 0, -20], [-1, 5, 20], STONE);
    body.height = 9;
    run(2);
    expect(body.position[1]).toBe(0);
    expect(body.box.max[1]).toBeGreaterThan(4.7);
    expect(body.box.max[1]).toBeLessThanOrEqual(5);
    run(3, { forward: 1 });
    expect(body.box.max[1]).toBeCloseTo(9);
  });
});

describe('flying', () => {
  test('hovers, follows the look, and is stopped by a ceiling that a ghost passes', () => {
    const { body, fill, run } = yard();
    fill([-20, 6, -20], [120, 7, 20], STONE);
    body.mode = 'fly';
    body.pitch = Math.PI / 4;
    run(1, { forward: 1 });
    run(1);
    expect(body.box.max[1]).toBeCloseTo(6);
    body.mode = 'ghost';
    run(1, { up: 1 });
    expect(body.position[1]).toBeGreaterThan(10);
  });
});

describe('what is not loaded', () => {
  test('holds the body where it is', () => {
    const { body, unloaded, run } = yard();
    unloaded.push(boxOf([-9, -9, -9], [9, 9, 9]));
    body.teleport([0, 4, 0]);
    run(1, { forward: 1 });
    expect([body.position, body.waiting]).toEqual([[0, 4, 0], true]);
    unloaded.pop();
    run(1);
    expect([body.position[1], body.waiting]).toEqual([0, false]);
  });

  test('is waited at, from above and from the side', () => {
    const { body, unloaded, run } = yard();
    unloaded.push(boxOf([-9, -9, -9], [9, 2, 9]), boxOf([5, -9, -9], [9, 9, 9]));
    body.teleport([0, 4, 0]);
    run(3, { forward: 1, up: 1 });
    expect(body.position[0]).toBeCloseTo(4.7);
    expect([body.position[1], body.waiting, body.grounded]).toEqual([2, true, false]);
  });
});

describe('props', () => {
  const [stool, wardrobe] = [boxOf([2, 0, -1], [5, 0.4, 1]), boxOf([4, 0, -1], [4.01, 3, 1])];

  test('are stepped onto when low and stop the body when tall, however thin', () => {
    const { body, run } = yard({ props: (box) => boxesOverlap(box, stool) || boxesOverlap(box, wardrobe) });
    run(3, { forward: 1, sprint: true }, 4);
    expect(body.position[0]).toBeCloseTo(3.7);
    expect(body.position[1]).toBeCloseTo(0.4);
    expect(body.grounded).toBe(true);
  });

  test('are waited for while they load', () => {
    const { body, run } = yard({ props: (box) => (boxesOverlap(box, wardrobe) ? undefined : false) });
    run(2, { forward: 1 });
    expect(body.position[0]).toBeCloseTo(3.7);
    expect(body.waiting).toBe(true);
  });
});

test('no intent or frame time takes a body into a solid or out of a sealed room with a floor a sixteenth thick', () => {
  const frameTimes = fc.array(fc.oneof(fc.double({ min: 0, max: 0.3 }), fc.double({ min: 0 })), { minLength: 1 });
  const property = fc.property(fc.integer(), fc.constantFrom(0.5, 1.8, 3, 6), frameTimes, (seed, height, times) => {
    const random = seededRandom(seed);
    const pick = (count: number) => Math.floor(random() * count);
    const { body, voxels, fill } = yard({ height });
    const room = boxOf([-6, -1, -6], [6, 30, 6]);
    voxels.fill(growBox(room, 1), STONE);
    fill([-6, -2, -6], [6, 30, 6], 0);
    fill([-6, -1, -6], [6, 0, 6], CARPET);
    const clutter: Box[] = [];
    for (let count = 0; count < 40; count++) {
      const [x, y, z, id] = [pick(12) - 6, pick(3), pick(12) - 6, 1 + pick(3)];
      if (voxels.get(x, y, z) !== 0) continue;
      voxels.set(x, y, z, id);
      clutter.push(boxOf([x, y, z], [x + 1, y + [0, 1, 1 / 2, 1 / 16][id], z + 1]));
    }
    body.teleport([0, 20, 0]);
    body.speed = 1 + pick(8);
    for (let frame = 0; frame < 80; frame++) {
      if (pick(20) === 0) body.mode = pick(3) === 0 ? 'fly' : 'walk';
      if (pick(20) === 0) body.height = height * (0.5 + random());
      const [forward, right, up, turn] = Array.from({ length: 4 }, () => 2 * random() - 1);
      body.advance(times[frame % times.length], { forward, right, up, turn, tilt: 0, sprint: pick(2) === 0 });
      const inside = growBox(body.box, -1e-5);
      expect(inside.min[1]).toBeGreaterThan(-15 / 16);
      expect(boxContains(room, ...inside.min) && boxContains(room, ...inside.max)).toBe(true);
      expect(clutter.some((solid) => boxesOverlap(solid, inside))).toBe(false);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
