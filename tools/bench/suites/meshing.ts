import { type Level, growBox } from 'voxleaf';
import { type MeshJob, Cubes, greedyMesher, ourMesher, voxLoader } from '../meshers.js';
import { type SuiteResult, type TableRow, type Target, atLeast, atMost } from '../report.js';
import type { Run } from '../run.js';
import { median, millisecondsOf, repeat } from '../statistics.js';

const RUNS = 7;

export async function meshing(run: Run): Promise<SuiteResult> {
  const rows: TableRow[] = [];
  const targets: Target[] = [];
  for (const level of run.levels('nether-caves', 'caves', 'rooms')) {
    const results = await level.use(compareMeshers);
    const [, greedy, bare, shaded] = results;
    rows.push(...results.map((result) => ({ level: level.name, ...result })));
    targets.push(
      atLeast(2, `${level.name}: meshing speed over greedy-mesher`, greedy.ms / bare.ms),
      atMost(48, `${level.name}: GPU bytes a face, shaded`, shaded['GPU bytes a face'] ?? Number.NaN),
    );
  }
  return { tables: [{ title: 'Meshing the same opaque cubes', rows }], targets };
}

type Result = { mesher: string; ms: number; triangles: number; 'GPU bytes a face'?: number };

async function compareMeshers(level: Level): Promise<Result[]> {
  const cubes = new Cubes(level);
  await level.load(growBox(cubes.box, 2));
  const faces = cubes.countFaces();
  const jobs: Record<string, MeshJob> = {
    "three's VOXLoader": await voxLoader(cubes),
    'greedy-mesher, bare quads': await greedyMesher(cubes),
    voxleaf: await ourMesher(cubes, false),
    'voxleaf, light and ambient occlusion': await ourMesher(cubes, true),
  };
  // The first run warms each mesher up. Then they take turns, so that other load on the machine affects all equally.
  const meshers = Object.entries(jobs).map(([mesher, mesh]) => ({ mesher, mesh, ...mesh() }));
  const rounds = await repeat(RUNS, () => repeat(meshers.length, (at) => millisecondsOf(meshers[at].mesh)));
  return meshers.map(({ mesher, triangles, gpuBytes }, at) => ({
    mesher,
    ms: median(rounds.map((round) => round[at])),
    triangles,
    ...(gpuBytes !== undefined && { 'GPU bytes a face': gpuBytes / faces }),
  }));
}
