import { readFile } from 'node:fs/promises';
import { type Level, type Vec3, growBox, openLevel, seededRandom, vec3, voxelBox } from 'voxleaf';
import type { BenchLevel } from '../levels.js';
import { eyePlaces } from '../places.js';
import { type SuiteResult, type TableRow, byFigure } from '../report.js';
import type { Run } from '../run.js';
import { medianTime } from '../statistics.js';

const PLACES = 200;
const RUNS = 5;

export async function queries(run: Run): Promise<SuiteResult> {
  const levels = run.levels('rooms-small', 'rooms', 'terrain', 'manor');
  const columns: Record<string, TableRow> = {};
  for (const level of levels)
    columns[level.name] = {
      ...(await timeOpening(level)),
      ...(await level.use((opened) => timeQueries(opened, run.settings.seed))),
    };
  return { tables: [{ title: 'Opening a level, and queries once their voxels are loaded', rows: byFigure(columns) }] };
}

async function timeOpening(level: BenchLevel): Promise<TableRow> {
  await level.bake();
  const bytes = await readFile(level.pack);
  return { 'openLevel, ms': await medianTime(RUNS, async () => (await openLevel(bytes, { edits: false })).dispose()) };
}

async function timeQueries(level: Level, seed: number): Promise<TableRow> {
  const random = seededRandom(seed);
  const { height } = level.content.start;
  await level.load(level.bounds);
  const cases = (await eyePlaces(level, PLACES, random)).map((from) => {
    const direction = vec3((axis) => (random() - 0.5) * (axis === 1 ? 0.2 : 1));
    return { from, direction, to: vec3((axis) => from[axis] + 20 * height * direction[axis]) };
  });
  const calls: Record<string, (at: { from: Vec3; direction: Vec3; to: Vec3 }) => unknown> = {
    leafAt: ({ from }) => level.leafAt(...from),
    visibleFrom: ({ from }) => level.visibleFrom(level.leafAt(...from)),
    maySee: ({ from, to }) => level.maySee(from, to),
    lineOfSight: ({ from, to }) => level.lineOfSight(from, to),
    raycast: ({ from, direction }) => level.raycast(from, direction),
    'colliderBoxes of 17³ voxels': ({ from }) =>
      level.colliderBoxes(growBox(voxelBox(...vec3((axis) => Math.floor(from[axis]))), 8)),
    'leavesWithin 30 voxels': ({ from }) => level.leavesWithin(from, 30),
  };
  const row: TableRow = {};
  for (const [name, call] of Object.entries(calls)) {
    const callAll = async (): Promise<void> => {
      for (const at of cases) await call(at);
    };
    await callAll();
    row[`${name}, µs`] = (1000 * (await medianTime(RUNS, callAll))) / PLACES;
  }
  return row;
}
