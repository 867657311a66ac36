import { setTimeout } from 'node:timers/promises';
import { type Level, type Vec3, boxSize } from 'voxleaf';
import { VoxelWorld } from 'voxleaf/three';
import { views } from '../paths.js';
import { FRAME_MS, type Pose, cameraFor, setPose } from '../pose.js';
import type { SuiteResult, TableRow } from '../report.js';
import type { Run } from '../run.js';
import { MIB, mean, median, repeat } from '../statistics.js';

/** The walker flies at this many body heights a second when it sprints. */
const FLIGHT_SPEED = 11.4;

/** The flight keeps this share of the level's height above the level's floor, which clears all but the peaks. */
const ALTITUDE = 0.9;

/** The camera looks from side to side, by this many radians, once in `GLANCE_SECONDS`. */
const GLANCE = 1.5;
const GLANCE_SECONDS = 8;

/** Flies over open ground with the default settings, and stands on it. */
export async function flight(run: Run): Promise<SuiteResult> {
  const browser = await run.browser();
  const { sprint: seconds, seed } = run.settings;
  const [flights, stands]: TableRow[][] = [[], []];
  for (const level of run.levels('terrain-810', 'terrain-2048')) {
    const poses = await level.use(async (opened) => flightPath(opened, seconds));
    const standing = await level.use((opened) => views(opened, run.settings.views, seed));
    const firstMiB = (pose: Pose): Promise<number> =>
      browser.withPage(async (call) => {
        const before = browser.sent.bytes;
        await call('openWorld', { pack: browser.urlOf(level.pack), pose });
        return (browser.sent.bytes - before) / MIB;
      });
    const flown = await level.use((opened) => fly(opened, poses));
    flights.push({ level: level.name, 'first frame MiB': await firstMiB(poses[0]), ...flown });
    const stood = await level.use((opened) => stand(opened, standing));
    stands.push({ level: level.name, 'first frame MiB': await firstMiB(standing[0]), ...stood });
  }
  return {
    tables: [
      { title: `Flight: ${seconds} seconds over open ground, from a local file`, rows: flights },
      { title: `Standing on it: ${run.settings.views} views`, rows: stands },
    ],
  };
}

/** Starts a quarter of the way along the level's diagonal, with most of the level ahead, and follows it. */
function flightPath({ bounds, content }: Level, seconds: number): Pose[] {
  const [width, height, depth] = boxSize(bounds);
  const speed = (FLIGHT_SPEED * content.start.height) / Math.hypot(width, depth);
  return Array.from({ length: Math.round((1000 * seconds) / FRAME_MS) }, (_, frame) => {
    const time = (frame * FRAME_MS) / 1000;
    const share = 0.25 + speed * time;
    const [x, y, z] = bounds.min;
    const position: Vec3 = [x + share * width, y + ALTITUDE * height, z + share * depth];
    const yaw = Math.atan2(depth, width) + GLANCE * Math.sin((2 * Math.PI * time) / GLANCE_SECONDS);
    return { position, lookAt: [position[0] + Math.cos(yaw), position[1] - 0.3, position[2] + Math.sin(yaw)] };
  });
}

/** The flight runs in real time, so a slow machine skips poses, and streaming gets no longer than in a game. */
async function fly(level: Level, poses: Pose[]): Promise<TableRow> {
  const world = await VoxelWorld.load(level, { start: false });
  const camera = cameraFor(level);
  await world.ready(setPose(camera, poses[0]));
  const frames = [];
  for (let began = performance.now(), at = 0; at < poses.length;) {
    const frameAt = performance.now();
    world.update(setPose(camera, poses[at]));
    frames.push({ ...world.stats, ms: performance.now() - frameAt, hasHoles: world.missingLeaves.length > 0 });
    await setTimeout(Math.max(1, began + (at + 1) * FRAME_MS - performance.now()));
    at = Math.max(at + 1, Math.floor((performance.now() - began) / FRAME_MS));
  }
  await world.dispose();
  return {
    frames: frames.length,
    'frames with holes': frames.filter(({ hasHoles }) => hasHoles).length,
    'most resident MiB': Math.max(...frames.map(({ bytes }) => bytes)) / MIB,
    'most GPU MiB': Math.max(...frames.map(({ gpuBytes }) => gpuBytes)) / MIB,
    triangles: mean(frames.map(({ triangles }) => triangles)),
    'median cull ms': median(frames.map(({ ms }) => ms)),
  };
}

async function stand(level: Level, poses: Pose[]): Promise<TableRow> {
  const world = await VoxelWorld.load(level, { start: false });
  const camera = cameraFor(level);
  const triangles = await repeat(poses.length, async (at) => {
    await world.ready(setPose(camera, poses[at]));
    world.update(camera);
    return world.stats.triangles;
  });
  await world.dispose();
  return { 'mean triangles': mean(triangles), 'most triangles': Math.max(...triangles) };
}
