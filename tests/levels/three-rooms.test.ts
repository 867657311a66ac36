import { beforeAll, expect, test } from 'vitest';
import { buildThreeRooms } from '../../levels/three-rooms/three-rooms.js';
import { openLevel } from '../../src/level/index.js';
import { bakeModel } from '../support/levels.js';
import { BuiltLevel } from './built-level.js';

let built: BuiltLevel;

beforeAll(async () => {
  built = await BuiltLevel.read(await buildThreeRooms(), 'three-rooms.level.json');
});

test('has a light shell that is always drawn, two lights and three heavy models', () => {
  const triangles = (alwaysDrawn: boolean) =>
    built.props.filter((prop) => prop.alwaysDrawn === alwaysDrawn).map((prop) => built.triangleCount(prop.model));
  expect(triangles(true)).toEqual([408]);
  expect(triangles(false)).toEqual([11_500, 39_500, 26_400]);
  expect(built.source.design.lights).toHaveLength(2);
});

test('no model can be seen from the start, and all can from the hall', async () => {
  const { leaves, start } = built.source.design;
  const level = await openLevel(await bakeModel(built.source, { leaves, start }));
  const modelsSeenFrom = async (leaf: number) => {
    const visible = await level.visibleFrom(leaf);
    return built.props.filter((prop) => !prop.alwaysDrawn && visible.includes(level.leafAt(...prop.position))).length;
  };
  expect(await modelsSeenFrom(level.leafAt(...level.content.start.position))).toBe(0);
  expect(await modelsSeenFrom(leaves.findIndex((leaf) => leaf.name === 'hall'))).toBe(3);
});

test('the tour keeps clear of walls and models', () => {
  expect(built.tourCollisions(0.1)).toEqual([]);
});
