import { performance } from 'node:perf_hooks';
import { AIR, type Level, type RayHit, type Vec3, boxSize, seededRandom, vec3 } from 'voxleaf';
import { VoxelWorld } from 'voxleaf/three';
import { eyePlaces } from '../places.js';
import { FRAME_MS, type Pose, cameraFor, setPose } from '../pose.js';
import type { SuiteResult, TableRow } from '../report.js';
import type { Run } from '../run.js';
import { MIB, median, repeat } from '../statistics.js';

const PLACES = 20;
const SCATTERED = 3000;

/** The size of the process is read this often. */
const SAMPLE_MS = 100;

const EDITS: Record<string, (level: Level, hit: RayHit) => Promise<unknown>> = {
  'dig a voxel': (level, { voxel }) => level.setVoxel(...voxel, AIR),
  'build a voxel': (level, { voxel, normal, material }) =>
    level.setVoxel(...vec3((axis) => voxel[axis] + normal[axis]), material),
  'blast, radius 4': (level, { point }) => level.fillSphere(point, 4, AIR),
};

const LARGE_EDITS: Record<string, (level: Level, scattered: number[][]) => Promise<unknown>> = {
  [`${SCATTERED} scattered voxels, one call`]: (level, scattered) => level.setVoxels(scattered.flat()),
  'the same, a call each': (level, scattered) => Promise.all(scattered.map((voxel) => level.setVoxels(voxel))),
  '64 x 64 platform at y = 4000': (level) => level.fillBox({ min: [96, 4000, 96], max: [160, 4001, 160] }, 1),
};

/** Times edits in view of a camera that is updated 60 times a second, as in a game. */
export async function edits(run: Run): Promise<SuiteResult> {
  const rows = [];
  for (const level of run.levels('rooms', 'caves', 'terrain', 'terrain-810'))
    for (const [edit, apply] of Object.entries(EDITS)) {
      const costs = await level.use((opened) => measure(opened, apply, run.settings.seed));
      const middle = (figure: keyof Cost): number => median(costs.map((cost) => cost[figure]));
      const worst = (figure: keyof Cost): number => Math.max(...costs.map((cost) => cost[figure]));
      rows.push({
        level: level.name,
        edit,
        'applied after ms': middle('applied'),
        'main thread until then': middle('busyApplying'),
        'settled after ms': middle('settled'),
        'main thread in all': middle('busy'),
        'settled, worst ms': worst('settled'),
        'CPU ms': middle('cpu'),
        'CPU, worst ms': worst('cpu'),
      });
    }
  return {
    tables: [
      { title: `Edits: medians of ${PLACES}`, rows },
      { title: 'Large edits, until they have settled', rows: await largeEdits(run) },
    ],
  };
}

async function largeEdits(run: Run): Promise<TableRow[]> {
  const rows = [];
  for (const level of run.hasInputs ? [] : run.standard('rooms-512', 'terrain')) {
    const list = await level.use((opened) => scatter(opened, run.settings.seed));
    for (const [edit, apply] of Object.entries(LARGE_EDITS)) {
      const cost = await level.use((opened) =>
        withWorld(opened, (world) => {
          const [x, y, z] = opened.content.start.position;
          return costOf(world, { position: [x, y + 1, z], lookAt: [x + 1, y + 1, z + 1] }, () => apply(opened, list));
        }),
      );
      rows.push({
        level: level.name,
        edit,
        seconds: cost.settled / 1000,
        'CPU seconds': cost.cpu / 1000,
        'CPU seconds of the bake': (await level.bake()).cpuSeconds,
        'growth of the process, MiB': cost.growth / MIB,
      });
    }
  }
  return rows;
}

/** Picks voxels all over a level, to be dug where they are solid and built where they are air. */
function scatter(level: Level, seed: number): Promise<number[][]> {
  const [random, size] = [seededRandom(seed), boxSize(level.bounds)];
  return repeat(SCATTERED, async () => {
    const at = vec3((axis) => level.bounds.min[axis] + Math.floor(random() * size[axis]));
    return [...at, (await level.voxelAt(...at)) === AIR ? 1 : AIR];
  });
}

interface Cost {
  /** The main thread's working time until the edit had settled, including light, remeshing and the frames. */
  busy: number;
  /** The time until the voxels and visibility had changed. */
  applied: number;
  busyApplying: number;
  /** The time until the PVS had been recomputed and the final light was in the meshes. */
  settled: number;
  /** The CPU time of all threads until then, and the most by which the process grew, in bytes. */
  cpu: number;
  growth: number;
}

async function withWorld<Result>(level: Level, work: (world: VoxelWorld) => Promise<Result>): Promise<Result> {
  const world = await VoxelWorld.load(level, { start: false, now: () => 0, speed: 0 });
  return work(world).finally(() => world.dispose());
}

async function measure(level: Level, apply: (typeof EDITS)[string], seed: number): Promise<Cost[]> {
  const random = seededRandom(seed);
  const eyes = await eyePlaces(level, PLACES, random);
  const costs = await withWorld(level, (world) =>
    repeat(PLACES, async (at) => {
      const hit = await findWall(level, eyes[at], random);
      return hit ? costOf(world, { position: eyes[at], lookAt: hit.point }, () => apply(level, hit)) : [];
    }),
  );
  return costs.flat();
}

async function costOf(world: VoxelWorld, pose: Pose, apply: () => Promise<unknown>): Promise<Cost> {
  const camera = setPose(cameraFor(world.level), pose);
  await world.ready(camera);
  let mostBytes = 0;
  const sample = (): number => (mostBytes = Math.max(mostBytes, process.memoryUsage.rss()));
  const timers = [setInterval(() => world.update(camera), FRAME_MS), setInterval(sample, SAMPLE_MS)];
  try {
    await untilIdle(world);
    const [usage, bytes] = [process.cpuUsage(), (mostBytes = process.memoryUsage.rss())];
    const [began, load] = [performance.now(), performance.eventLoopUtilization()];
    await apply();
    const [applied, busyApplying] = [performance.now() - began, performance.eventLoopUtilization(load).active];
    await world.level.settled();
    await world.ready(camera);
    const [settled, busy] = [performance.now() - began, performance.eventLoopUtilization(load).active];
    const { user, system } = process.cpuUsage(usage);
    return { applied, busyApplying, settled, busy, cpu: (user + system) / 1000, growth: sample() - bytes };
  } finally {
    timers.forEach(clearInterval);
  }
}

/** Finds a wall that is far enough away that building on it leaves the eye in the open. */
async function findWall(level: Level, eye: Vec3, random: () => number): Promise<RayHit | undefined> {
  for (let tried = 0; tried < 32; tried++) {
    const yaw = 2 * Math.PI * random();
    const hit = await level.raycast(eye, [Math.sin(yaw), -0.05, Math.cos(yaw)], { doors: false });
    if (hit && hit.distance > 2) return hit;
  }
  return undefined;
}

/** Waits for prefetching to end, so that it is not counted as part of the edit. */
async function untilIdle(world: VoxelWorld): Promise<void> {
  do await new Promise((resolve) => setTimeout(resolve, 2 * FRAME_MS));
  while (world.stats.loading > 0);
}
