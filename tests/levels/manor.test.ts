import { beforeAll, expect, test } from 'vitest';
import { House } from '../../levels/manor/house.js';
import { buildManor } from '../../levels/manor/manor.js';
import { kindOf } from '../../levels/manor/room-kinds.js';
import type { Room } from '../../levels/manor/room.js';
import { type Vec3, boxContains, boxSize, boxesOverlap } from '../../src/voxels/box.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { walkFrom } from '../support/on-foot.js';
import { BuiltLevel } from './built-level.js';

const rooms = new House().rooms;
const nameOf = (room: Room) => `${kindOf(room).name} at ${room.cell.join()}`;
let manor: BuiltLevel;

beforeAll(async () => {
  manor = await BuiltLevel.read(await buildManor(), 'manor.level.json');
}, 60_000);

test('has over 200 rooms of over 25 kinds, each with furniture and a lamp', () => {
  const proper = rooms.filter((room) => !['corridor', 'staircase', 'linen room'].includes(kindOf(room).name));
  expect(proper.length).toBeGreaterThan(200);
  expect(new Set(proper.map((room) => kindOf(room).name)).size).toBeGreaterThan(25);
  const { voxels, materials } = manor.source;
  const bare = proper.filter(({ box }) => {
    const furniture = manor.props.filter((prop) => prop.collides && boxesOverlap(prop.bounds, box));
    return furniture.length < 5 || !voxels.read(box).some((id) => materials[id].emissive > 0);
  });
  expect(bare.map(nameOf)).toEqual([]);
});

test('has over two million triangles of props, with no model missing', () => {
  expect(manor.warnings).toEqual([]);
  expect(manor.props.reduce((sum, prop) => sum + manor.triangleCount(prop.model), 0)).toBeGreaterThan(2_000_000);
});

test('has simpler models for a distance, both authored and generated', () => {
  const lods = manor.props.flatMap(({ model, lods }) => lods.map((lod) => ({ ...lod, near: model })));
  const authored = lods.filter((lod) => lod.model);
  expect(authored.length).toBeGreaterThan(0);
  expect(lods.length).toBeGreaterThan(authored.length);
  for (const { model, near } of authored)
    expect(manor.triangleCount(model!)).toBeLessThan(0.6 * manor.triangleCount(near));
});

test('every room can be reached on foot from the start, and walked in, once its door is open', () => {
  // Any voxel that a prop's box touches counts as solid, and the body is rounded up, so a real walker has more room.
  const furniture = new ChunkStore();
  for (const { bounds, collides } of manor.props) {
    const [min, max] = [bounds.min.map((value) => Math.floor(value + 0.01)), bounds.max.map(Math.ceil)] as Vec3[];
    if (collides) furniture.fill({ min, max }, 1);
  }
  const { position, height } = manor.source.design.start!;
  const body = { width: Math.ceil(height! / 3), height: Math.ceil(height!) };
  const places = walkFrom(position!, (x, y, z) => manor.isSolid(x, y, z) || furniture.get(x, y, z) === 1, body);
  const floors = new Map<number, Vec3[]>();
  for (const place of places) (floors.get(place[1]) ?? floors.set(place[1], []).get(place[1])!).push(place);
  const cramped = rooms.filter(({ box }) => {
    const [width, , depth] = boxSize(box);
    const reached = floors.get(box.min[1])?.filter((place) => boxContains(box, ...place)) ?? [];
    return reached.length < 0.15 * width * depth;
  });
  expect(cramped.map(nameOf)).toEqual([]);
});

test('the tour keeps clear of walls, closed doors and props', () => {
  const { tour } = manor.source.design;
  expect(tour.filter((stop) => stop.caption).length).toBeGreaterThanOrEqual(10);
  expect(manor.tourCollisions(0.5)).toEqual([]);
  // The check can fail: nothing indoors is three voxels from everything.
  expect(manor.tourCollisions(3).length).toBeGreaterThan(0);
});
