import { type Level, growBox } from 'voxleaf';
import { type Contender, Cubes, greedyMesher, ourMesher, voxLoader } from '../meshers.js';
import { type Findings, type Row, type Target, atLeast, atMost } from '../report.js';
import type { Run } from '../run.js';
import { medianTime } from '../statistics.js';

const RUNS = 5;

export async function meshing(run: Run): Promise<Findings> {
  const rows: Row[] = [];
  const targets: Target[] = [];
  for (const level of run.levels('nether-caves', 'caves', 'rooms')) {
    const results = await level.with(race);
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

async function race(level: Level): Promise<Result[]> {
  const cubes = new Cubes(level);
  await level.load(growBox(cubes.box, 2));
  const faces = cubes.countFaces();
  const contenders: Record<string, Contender> = {
    "three's VOXLoader": await voxLoader(cubes),
    'greedy-mesher, bare quads': await greedyMesher(cubes),
    voxleaf: await ourMesher(cubes, false),
    'voxleaf, light and ambient occlusion': await ourMesher(cubes, true),
  };
  const results: Result[] = [];
  for (const [mesher, mesh] of Object.entries(contenders)) {
    // The first run also compiles it.
    const { triangles, gpuBytes } = mesh();
    const size = gpuBytes === undefined ? {} : { 'GPU bytes a face': gpuBytes / faces };
    results.push({ mesher, ms: await medianTime(RUNS, mesh), triangles, ...size });
  }
  return results;
}
