import { type Level, growBox } from 'voxleaf';
import { type CullingMode, VoxelWorld, type WorldStats } from 'voxleaf/three';
import { COMPARED_LEVELS } from '../levels.js';
import { Cubes, greedyMesher, ourMesher, voxLoader } from '../meshers.js';
import { views } from '../paths.js';
import { type Pose, cameraFor, setPose } from '../pose.js';
import { type SuiteResult, type TableRow, headline } from '../report.js';
import type { Run, Settings } from '../run.js';
import { readSections } from '../sections/sectioned-level.js';
import { median, millisecondsOf, repeat, sum } from '../statistics.js';

const RUNS = 7;

export async function meshing(run: Run): Promise<SuiteResult> {
  const [times, sizes]: TableRow[][] = [[], []];
  const levels = run.levels(...COMPARED_LEVELS);
  // All timing comes first, because V8 throws away the meshers' compiled code when a world has run.
  for (const level of levels) times.push({ level: level.name, ...(await level.use(timeMeshers)) });
  for (const level of levels)
    sizes.push({ level: level.name, ...(await level.use((opened) => measureMeshes(opened, run.settings))) });
  return {
    tables: [
      { title: 'Meshing the same opaque cubes, voxleaf with light and ambient occlusion', rows: times },
      { title: 'The meshes of whole levels', rows: sizes },
    ],
    headlines: [
      headline('meshing speed over greedy-mesher', times, 'speed over greedy-mesher'),
      headline('GPU bytes a face', sizes, 'GPU bytes a face'),
      headline('GPU bytes a face, with all drawn', sizes, 'with all drawn'),
    ],
  };
}

async function timeMeshers(level: Level): Promise<TableRow> {
  const cubes = new Cubes(level);
  await level.load(growBox(cubes.box, 2));
  const jobs = [await voxLoader(cubes), await greedyMesher(cubes), await ourMesher(cubes)];
  // The first round warms each mesher up. They take turns, so that other load on the machine affects all equally.
  const rounds = await repeat(1 + RUNS, () => repeat(jobs.length, (at) => millisecondsOf(jobs[at])));
  const [loader, greedy, ours] = jobs.map((_, at) => median(rounds.slice(1).map((round) => round[at])));
  return {
    'VOXLoader ms': loader,
    'greedy-mesher ms': greedy,
    'voxleaf ms': ours,
    'speed over greedy-mesher': greedy / ours,
  };
}

/**
 * Compares what a world allocates on the GPU, textures included, with the level's exposed faces. The whole level is
 * resident, and is first drawn from each view with the default culling, and then with none.
 */
async function measureMeshes(level: Level, settings: Settings): Promise<TableRow> {
  const quads = (await readSections(level, [])).sections.flatMap(({ sides }) => sides.flat());
  const faces = sum(quads.map(({ width, height }) => width * height));
  const poses = await views(level, settings.views, settings.seed);
  const world = await VoxelWorld.load(level, { start: false, culling: 'off', memoryBudget: Infinity, now: () => 0 });
  const camera = cameraFor(level);
  await world.ready(camera);
  const statsOf = (mode: CullingMode, pose: Pose): WorldStats => {
    world.culling = mode;
    world.update(setPose(camera, pose));
    return world.stats;
  };
  const culledBytes = Math.max(...poses.map((pose) => statsOf('full', pose).gpuBytes));
  const { triangles, gpuBytes } = statsOf('off', poses[0]);
  await world.dispose();
  return {
    'exposed faces': faces,
    'greedy triangles': 2 * quads.length,
    triangles,
    'GPU bytes a face': culledBytes / faces,
    'with all drawn': gpuBytes / faces,
  };
}
