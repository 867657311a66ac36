import fc from 'fast-check';
import { Vector3 } from 'three';
import { expect, onTestFinished, test, vi } from 'vitest';
import { type Vec3, openLevel } from '../../src/level/index.js';
import { LeafGraph } from '../../src/stream/leaf-graph.js';
import { Scheduler } from '../../src/stream/scheduler.js';
import { VisibleLeaves } from '../../src/stream/visible-leaves.js';
import { seededRandom } from '../../src/voxels/random.js';
import { bakeModel, modelFromPlan } from '../support/levels.js';
import { cameraAt, collect, drive } from '../three/driver.js';
import { CELLAR, SHED, VAULT, WELL, YARD, bakeHouse, house } from '../three/house.js';

const { k, h, c } = house.places;

test('a shut door keeps the room behind it unloaded, until the eye is beside it', async () => {
  const { world, ready, run } = await drive(await bakeHouse());
  await ready(cameraAt(k, c));
  await run(2000, cameraAt(k, c));
  expect(world.isResident(CELLAR)).toBe(false);
  await run(1000, cameraAt([22, 2.5, 7], c));
  expect(world.isResident(CELLAR)).toBe(true);
});

test('a door that is opened from afar stays shut on screen until the room has loaded', async () => {
  const { world, run } = await drive(await bakeHouse());
  const camera = cameraAt([k[0], k[1], 7], c);
  await run(1000, camera);
  world.setDoor('cellar', true);
  const frames = new Set<string>();
  for (let frame = 0; frame < 30; frame++) {
    await run(1, camera);
    world.update(camera);
    const isShut = collect(world, camera).some(({ name }) => name === 'cellar');
    frames.add(`shut ${isShut}, cellar ${world.drawnLeaves.includes(CELLAR)}, holes ${world.missingLeaves.length}`);
    if (frame === 0) expect(world.level.isDoorOpen('cellar')).toBe(true);
  }
  expect([...frames].at(-1)).toBe('shut false, cellar true, holes 0');
  expect(
    [...frames].filter((frame) => !/shut true, cellar false, holes 0|shut false, cellar true, holes 0/.test(frame)),
  ).toEqual([]);
});

test('rooms that are near only through a wall stay unloaded, until a hole is dug', async () => {
  const { world, run, network } = await drive(await bakeHouse(), { start: false });
  const camera = cameraAt([39, 2.5, 11], h);
  const resident = () => [CELLAR, VAULT, YARD, SHED, WELL].filter((leaf) => world.isResident(leaf));
  await run(2000, camera);
  expect(resident()).toEqual([VAULT]);
  await network.during(world.level.fillBox({ min: [42, 1, 12], max: [45, 4, 14] }, 0));
  await run(2000, camera);
  expect(resident()).toContain(WELL);
});

test('with any doors open, no clear line ends in a leaf that the graph takes for hidden or out of reach', async () => {
  const plan = modelFromPlan(
    `
    #####################
    #...#...#...#...#...#
    #...................#
    #...#...#...#...#...#
    ##.###.###=###.###.##
    #...#...#...#...#...#
    #.......#...........#
    #...#...#...#...#...#
    #####################`,
    { scale: 2 },
  );
  const doorways = [
    [4, 2],
    [8, 2],
    [12, 2],
    [16, 2],
    [2, 4],
    [6, 4],
    [14, 4],
    [18, 4],
    [4, 6],
    [12, 6],
    [16, 6],
  ];
  const { max } = plan.voxels.measure().bounds;
  const doors = doorways.map(([x, z], at) => ({
    name: `${at}`,
    color: 0,
    min: [2 * x, 0, 2 * z] as Vec3,
    max: [2 * x + 2, max[1], 2 * z + 2] as Vec3,
  }));
  const leaves = Array.from({ length: 10 }, (_, at) => ({
    name: `${at}`,
    min: [8 * (at % 5), 0, at < 5 ? 0 : 9] as Vec3,
    max: [at % 5 === 4 ? max[0] : 8 * (at % 5) + 8, max[1], at < 5 ? 9 : max[2]] as Vec3,
  }));
  const level = await openLevel(await bakeModel(plan, { doors, leaves }));
  const graph = new LeafGraph(level);
  const all = Array.from({ length: level.leafCount }, (_, leaf) => leaf);
  await Promise.all([level.load(level.bounds), ...all.map((leaf) => graph.load(leaf))]);
  const isOpen = ({ name }: { name: string }) => level.isDoorOpen(name);
  const random = seededRandom(1);
  const point = (): Vec3 => [random() * max[0], 2.5, random() * max[2]];
  let [clearLines, hidden] = [0, 0];
  fc.assert(
    fc.property(fc.array(fc.boolean(), { minLength: 11, maxLength: 11 }), (open) => {
      for (const [at, { name }] of doors.entries()) level.setDoor(name, open[at]);
      for (let line = 0; line < 400; line++) {
        const [from, to] = [point(), point()];
        const direction = new Vector3(...to).sub(new Vector3(...from));
        const isClear = (stopsAt: (material: { kind: string }) => boolean) =>
          !level.peekRaycast(from, direction.toArray(), { maxDistance: direction.length(), stopsAt });
        const isSeen = graph.unblocked([level.leafAt(...from)], isOpen, new Set())!.has(level.leafAt(...to));
        hidden += Number(!isSeen);
        if (!isClear(({ kind }) => kind === 'opaque')) continue;
        clearLines++;
        expect(isSeen).toBe(true);
        if (isClear(() => true)) expect(graph.reachable(from, all, isOpen)).toContain(level.leafAt(...to));
      }
    }),
    { seed: 1, numRuns: 40 },
  );
  expect(Math.min(clearLines, hidden)).toBeGreaterThan(500);
  await level.dispose();
});

test('`ready` loads what the first steps reveal, but nothing that is farther round the corner', async () => {
  const plan = modelFromPlan(
    `
    #####################
    #.........#.........#
    #.........#.........#
    #......a..#.........#
    #...................#
    ###################.#
    #...................#
    #####################`,
    { scale: 2 },
  );
  const room = (name: string, min: Vec3, max: Vec3) => ({ name, min, max });
  const top = plan.voxels.measure().bounds.max[1];
  const leaves = [
    room('start', [14, 0, 5], [16, top, 7]),
    room('near', [22, 0, 0], [30, top, 11]),
    room('far', [38, 0, 2], [42, top, 10]),
    room('beyond', [0, 0, 11], [20, top, 16]),
  ];
  const pack = await bakeModel(plan, { leaves });
  const residentAt = async (speed: number) => {
    const { world, ready } = await drive(pack, { start: false, speed });
    await ready(cameraAt([15, 3, 6.5], [0, 3, 6.5]));
    return leaves.filter(({ min }) => world.isResident(world.level.leafAt(...min))).map(({ name }) => name);
  };
  expect(await residentAt(0)).toEqual(['start', 'near']);
  expect(await residentAt(12)).toEqual(['start', 'near', 'far']);
});

test('`ready` sweeps from no other place when the camera has stayed where it was', async () => {
  const { ready, run } = await drive(await bakeHouse(), { start: false });
  const camera = cameraAt(k, h);
  const cull = vi.spyOn(VisibleLeaves.prototype, 'cull');
  onTestFinished(() => cull.mockRestore());
  const placesSwept = async () => {
    cull.mockClear();
    await ready(camera);
    return new Set(cull.mock.calls.flatMap(([views]) => views.map(({ eye }) => [...eye].map(Math.fround).join()))).size;
  };
  expect(await placesSwept()).toBeGreaterThan(4);
  await run(100, camera);
  expect(await placesSwept()).toBe(1);
});

test('a hole whose mesh is waiting for its turn is filled in the frame that would show it', async () => {
  const { world, run } = await drive(await bakeHouse(), { start: false });
  const budget = vi.spyOn(Scheduler.prototype, 'spendUploads').mockReturnValue(false);
  onTestFinished(() => budget.mockRestore());
  const camera = cameraAt(k, h);
  await run(2000, camera);
  expect(world.missingLeaves).not.toEqual([]);
  budget.mockRestore();
  world.settings.loadsPerFrame = 1000;
  world.update(camera);
  expect(world.missingLeaves).toEqual([]);
});
