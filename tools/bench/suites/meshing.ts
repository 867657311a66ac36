import { type Level, growBox } from 'voxleaf';
import { VoxelWorld } from 'voxleaf/three';
import { COMPARED_LEVELS } from '../levels.js';
import { Cubes, greedyMesher, ourMesher, voxLoader } from '../meshers.js';
import { cameraFor } from '../pose.js';
import { type SuiteResult, type TableRow, headline } from '../report.js';
import type { Run } from '../run.js';
import { readSections } from '../sections/sectioned-level.js';
import { median, millisecondsOf, repeat, sum } from '../statistics.js';

const RUNS = 7;

export async function meshing(run: Run): Promise<SuiteResult> {
  const [times, sizes]: TableRow[][] = [[], []];
  for (const level of run.levels(...COMPARED_LEVELS)) {
    times.push({ level: level.name, ...(await level.use(timeMeshers)) });
    sizes.push({ level: level.name, ...(await level.use(measureMeshes)) });
  }
  return {
    tables: [
      { title: 'Meshing the same opaque cubes, voxleaf with light and ambient occlusion', rows: times },
      { title: 'The meshes of whole levels', rows: sizes },
    ],
    headlines: [
      headline('meshing speed over greedy-mesher', times, 'speed over greedy-mesher'),
      headline('GPU bytes a face', sizes, 'GPU bytes a face'),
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

/** Loads a whole world at its default settings, and compares its meshes with the level's exposed faces. */
async function measureMeshes(level: Level): Promise<TableRow> {
  const quads = (await readSections(level, [])).sections.flatMap(({ sides }) => sides.flat());
  const faces = sum(quads.map(({ width, height }) => width * height));
  const world = await VoxelWorld.load(level, { start: false, culling: 'off', memoryBudget: Infinity, now: () => 0 });
  const camera = cameraFor(level);
  await world.ready(camera);
  world.update(camera);
  const { triangles, bytes } = world.stats;
  await world.dispose();
  return { 'exposed faces': faces, 'greedy triangles': 2 * quads.length, triangles, 'GPU bytes a face': bytes / faces };
}
