import type { Level } from 'voxleaf';
import { VoxelWorld } from 'voxleaf/three';
import { COMPARED_LEVELS } from '../levels.js';
import { views } from '../paths.js';
import { type Pose, cameraFor, openDoors, setPose } from '../pose.js';
import { type SuiteResult, type TableRow, ratios } from '../report.js';
import type { Run } from '../run.js';
import { frustumCuller, graphCuller, sweepCuller } from '../sections/section-cullers.js';
import { facingTriangles, meshedSections, readSections } from '../sections/sectioned-level.js';
import { mean, median, repeat, sum } from '../statistics.js';

/** Everything is timed this many times, after as many untimed rounds that warm it up. */
const ROUNDS = 5;

/** Counts the voxel triangles that each method submits for the same views, with no renderer and no props. */
export async function culling(run: Run): Promise<SuiteResult> {
  const rows: TableRow[] = [];
  for (const level of run.levels(...COMPARED_LEVELS, 'terrain-810'))
    await level.use(async (opened) => {
      const poses = await views(opened, run.settings.views, run.settings.seed);
      const methods = [...(await cullSections(opened, poses)), await cullWorld(opened, poses)];
      rows.push(...methods.map((method) => ({ level: level.name, ...method })));
    });
  const headlines = [
    ...['greedy', 'section graph'].map((method) =>
      ratios(`triangles of ${method} over full`, rows, 'triangles', method, 'full'),
    ),
    ...['triangles', 'culling ms', 'section update µs'].map((column) =>
      ratios(`${column} of section graph over voxleaf/cull`, rows, column, 'section graph', 'voxleaf/cull'),
    ),
  ];
  return { tables: [{ title: `Culling: means of ${run.settings.views} views`, rows }], headlines: headlines.flat() };
}

async function cullWorld(level: Level, poses: Pose[]): Promise<TableRow> {
  const world = await VoxelWorld.load(level, { start: false, now: () => 0 });
  const camera = cameraFor(level);
  openDoors(level);
  const triangles = await repeat(poses.length, async (view) => {
    await world.ready(setPose(camera, poses[view]));
    world.update(camera);
    return world.stats.triangles;
  });
  await world.dispose();
  return { method: 'full', triangles: mean(triangles) };
}

/** Culls the same greedy meshes of 16³ sections by each method, as an engine with its own meshes would. */
async function cullSections(level: Level, poses: Pose[]): Promise<TableRow[]> {
  const sectioned = await readSections(level, poses);
  const { sections } = sectioned;
  const cullers = Object.entries({
    greedy: frustumCuller(sectioned),
    'section graph': graphCuller(sectioned),
    'voxleaf/cull': sweepCuller(sectioned),
  });
  const camera = cameraFor(level);
  const meshed = meshedSections(sections);

  // The methods take turns, so that other load on the machine affects all of them equally.
  const rounds = Array.from({ length: 2 * ROUNDS }, () =>
    cullers.map(([, { cull, update }]) => {
      const updateMs = timeOf(() => meshed.forEach((section) => update?.(section))) / meshed.length;
      const frames = poses.map((pose) => {
        const drawn = new Set<number>();
        setPose(camera, pose).updateMatrixWorld();
        const ms = timeOf(() => cull(camera, drawn));
        return { ms, triangles: sum([...drawn].map((section) => facingTriangles(sections[section], camera.position))) };
      });
      return { updateMs, frames };
    }),
  ).slice(ROUNDS);

  return cullers.map(([method, { update }], at) => ({
    method,
    triangles: mean(rounds[0][at].frames.map((frame) => frame.triangles)),
    'culling ms': mean(poses.map((_, view) => median(rounds.map((round) => round[at].frames[view].ms)))),
    ...(update && { 'section update µs': 1000 * median(rounds.map((round) => round[at].updateMs)) }),
  }));
}

function timeOf(work: () => void): number {
  const began = performance.now();
  work();
  return performance.now() - began;
}
