import { performance } from 'node:perf_hooks';
import { AIR, type Level, type RayHit, type Vec3, seededRandom, vec3 } from 'voxleaf';
import { VoxelWorld } from 'voxleaf/three';
import { eyePlaces } from '../places.js';
import { FRAME_MS, cameraFor, setPose } from '../pose.js';
import type { SuiteResult } from '../report.js';
import type { Run } from '../run.js';
import { median, repeat } from '../statistics.js';

const PLACES = 20;

const EDITS: Record<string, (level: Level, hit: RayHit) => Promise<unknown>> = {
  'dig a voxel': (level, { voxel }) => level.setVoxel(...voxel, AIR),
  'build a voxel': (level, { voxel, normal, material }) =>
    level.setVoxel(...vec3((axis) => voxel[axis] + normal[axis]), material),
  'blast, radius 4': (level, { point }) => level.fillSphere(point, 4, AIR),
};

/** Times edits in view of a camera that is updated 60 times a second, as in a game. */
export async function edits(run: Run): Promise<SuiteResult> {
  const rows = [];
  for (const level of run.levels('rooms', 'caves'))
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
      });
    }
  return { tables: [{ title: `Edits: medians of ${PLACES}`, rows }] };
}

interface Cost {
  /** The main thread's working time until the edit had settled, including light, remeshing and the frames. */
  busy: number;
  /** The time until the voxels and visibility had changed. */
  applied: number;
  busyApplying: number;
  /** The time until the PVS had been recomputed and the final light was in the meshes. */
  settled: number;
}

async function measure(level: Level, apply: (typeof EDITS)[string], seed: number): Promise<Cost[]> {
  const random = seededRandom(seed);
  const world = await VoxelWorld.load(level, { start: false, now: () => 0, speed: 0 });
  const camera = cameraFor(level);
  const eyes = await eyePlaces(level, PLACES, random);
  const costs = await repeat(PLACES, async (at): Promise<Cost[]> => {
    const hit = await findWall(level, eyes[at], random);
    if (!hit) return [];
    await world.ready(setPose(camera, { position: eyes[at], lookAt: hit.point }));
    const frames = setInterval(() => world.update(camera), FRAME_MS);
    try {
      await untilIdle(world);
      const [began, load] = [performance.now(), performance.eventLoopUtilization()];
      await apply(level, hit);
      const [applied, busyApplying] = [performance.now() - began, performance.eventLoopUtilization(load).active];
      await level.settled();
      await world.ready(camera);
      const [settled, busy] = [performance.now() - began, performance.eventLoopUtilization(load).active];
      return [{ applied, busyApplying, settled, busy }];
    } finally {
      clearInterval(frames);
    }
  });
  await world.dispose();
  return costs.flat();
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
