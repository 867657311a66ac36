import { describe, expect, it } from 'vitest';
import { generate } from '../../src/bake/index.js';
import { findStart } from '../../src/bake/start/find-start.js';
import { bakeLight } from '../../src/light/bake-light.js';
import type { Start } from '../../src/pack/content.js';
import { type Box, boxContains } from '../../src/voxels/box.js';
import { createMaterial } from '../../src/voxels/materials.js';
import type { VoxelModel } from '../../src/voxels/voxel-model.js';
import { FLOOR, WALL, modelFromPlan } from '../support/levels.js';

function startOf({ voxels, materials }: VoxelModel, given?: Partial<Start>, obstacles: Box[] = []) {
  const light = bakeLight(voxels, materials);
  return findStart({ voxels, materials, light, obstacles, bounds: voxels.measure().bounds }, given);
}

const CUPBOARD_HALL_AND_YARD = `
  ################^^^^^^^^^^^^^^^^
  #..#...........#^^^^^^^^^^^^^^^^
  #..#...........#^^^^^^^^^^^^^^^^
  ####...........#^^^^^^^^^^^^^^^^
  ####............^^^^^^^^^^^^^^^^
  ####...........#^^^^^^^^^^^^^^^^
  ####...........#^^^^^^^^^^^^^^^^
  ################^^^^^^^^^^^^^^^^`;

const TWO_ROOMS = `
  #################
  #.......#.......#
  #.......#.......#
  #...............#
  #...............#
  #.......#.......#
  #.......#.......#
  #################`;

/** Two rooms 60 high, with a doorway of this height between them. */
function tallRooms(doorway: number) {
  const model = modelFromPlan(TWO_ROOMS, { scale: 10, height: 60 });
  model.voxels.fill({ min: [80, doorway + 1, 30], max: [90, 61, 50] }, WALL);
  return model;
}

describe('findStart', () => {
  it('stands on the floor of the hall, not in the cupboard, in the yard or on the roof', () => {
    const { position, height } = startOf(modelFromPlan(CUPBOARD_HALL_AND_YARD, { scale: 2 }));
    expect(boxContains({ min: [10, 1, 4], max: [28, 2, 12] }, ...position)).toBe(true);
    expect(height).toBe(1.8);
  });

  it('keeps what the author gave, and looks into the room from there', () => {
    const model = modelFromPlan(TWO_ROOMS, { scale: 3 });
    expect(startOf(model, { position: [3.5, 1, 12] })).toEqual({ position: [3.5, 1, 12], yaw: 270, height: 1.8 });
    expect(startOf(model, { position: [47.5, 1, 12] }).yaw).toBe(90);
    expect(startOf(model, { yaw: 12, height: 3 })).toMatchObject({ yaw: 12, height: 3 });
  });

  it('moves a start that has no ground below it to the nearest floor', () => {
    const model = modelFromPlan(TWO_ROOMS, { scale: 3 });
    const position: Start['position'] = [3.5, 1, 12.5];
    model.voxels.fill({ min: [3, 0, 9], max: [5, 1, 16] }, 0);
    expect(startOf(model, { position }).position).toEqual([5.5, 1, 12.5]);
    const bridge: Box = { min: [3, 0, 9], max: [5, 1, 16] };
    expect(startOf(model, { position }, [bridge]).position).toEqual(position);
    for (const kept of [
      [12, 2.5, 12],
      [-5, 1, 12],
    ] as Start['position'][])
      expect(startOf(model, { position: kept }).position).toEqual(kept);
  });

  it('keeps out of props, doors and water', () => {
    const model = modelFromPlan(TWO_ROOMS, { scale: 2 });
    const [west, east]: Box[] = [0, 18].map((x) => ({ min: [x, 1, 0], max: [x + 16, 3, 16] }));
    expect(startOf(model, {}, [west]).position[0]).toBeGreaterThan(16);
    model.materials.push(createMaterial('water', 0x3355ff, { kind: 'translucent', solid: false }));
    model.voxels.fill(east, model.materials.length - 1);
    expect(startOf(model).position[0]).toBeLessThan(18);
  });

  it('keeps out of lava, and away from it and from holes through the level', () => {
    const lava = createMaterial('lava', 0xff7a1c, { kind: 'cutout', solid: false, emissive: 15 });
    for (const [x, isHole] of [0, 27].flatMap((left) => [[left, true] as const, [left, false] as const])) {
      const model = modelFromPlan(TWO_ROOMS, { scale: 3 });
      const id = model.materials.push(lava) - 1;
      model.voxels.fill({ min: [x + 11, isHole ? 0 : 1, 10], max: [x + 15, 2, 14] }, isHole ? 0 : id);
      const [atX, , atZ] = startOf(model).position;
      expect(Math.hypot(atX - x - 13, atZ - 12)).toBeGreaterThan(7);
    }
  });

  it('makes the body fit the doorways, however tall the rooms are', () => {
    expect([30, 15, 3].map((doorway) => startOf(tallRooms(doorway)).height)).toEqual([24, 12, 1.8]);
  });

  it('does not take a table for a doorway', () => {
    const model = tallRooms(30);
    model.voxels.fill({ min: [20, 10, 15], max: [70, 12, 65] }, FLOOR);
    expect(startOf(model).height).toBe(24);
  });

  it('gives Minecraft builds the height of a player', () => {
    const model = tallRooms(30);
    model.materials[WALL].name = 'minecraft:stone';
    expect(startOf(model).height).toBe(1.8);
  });

  it.each(['rooms', 'caves', 'terrain'] as const)('finds firm ground with room to stand in generated %s', (kind) => {
    const model = generate(kind, { size: [96, 48, 96] });
    const { position, height } = startOf(model);
    const [x, y, z] = position.map(Math.floor);
    const solid = [-1, 0, 1].map((up) => model.materials[model.voxels.get(x, y + up, z)].solid);
    expect({ solid, height }).toEqual({ solid: [true, false, false], height: 1.8 });
  });

  it('stands on top of a model with no inside', () => {
    expect(startOf(modelFromPlan('#')).position).toEqual([0.5, 6, 0.5]);
  });
});
