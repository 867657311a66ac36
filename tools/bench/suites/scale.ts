import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { countRooms } from '../count-rooms.js';
import type { BenchLevel } from '../levels.js';
import type { Walked } from '../page/walk.js';
import { sprints } from '../paths.js';
import type { Pose } from '../pose.js';
import { type Findings, atLeast, atMost } from '../report.js';
import { runCli } from '../run-cli.js';
import type { Run } from '../run.js';
import { MIB, mean, median, repeat } from '../statistics.js';

const VISITS = 12;
const FRAMES = 45;

/** Three buildings of one height, each with ten times the rooms of the one before. */
export async function scale(run: Run): Promise<Findings> {
  await run.browser();
  const levels = run.standard('rooms-102', 'rooms-324', 'rooms-1024');
  const bakes = await repeat(levels.length, (at) => measureBake(levels[at]));
  const visits = (await visitInTurn(run, levels)).map(summarise);
  const [, tenth, whole] = bakes;
  const overHundredth = (figure: string): number => visits[2][figure] / visits[0][figure];
  const named = (row: object, at: number): Record<string, string | number> => ({ level: levels[at].name, ...row });
  return {
    tables: [
      { title: 'Scale: the bake', rows: bakes.map(named) },
      { title: `Scale: ${VISITS} short sprints from seeded places, in the browser`, rows: visits.map(named) },
    ],
    targets: [
      atLeast(50_000, 'rooms-1024: rooms', whole.rooms),
      atMost(90, 'rooms-1024: seconds to bake', whole.seconds),
      atMost(2048, 'rooms-1024: MiB to bake', whole['peak MiB']),
      atMost(12, 'ten times the rooms: bake time', whole.seconds / tenth.seconds),
      atMost(12, 'ten times the rooms: bake memory', whole['peak MiB'] / tenth['peak MiB']),
      atMost(1024, 'rooms-1024: KiB for the first complete frame', visits[2]['first frame KiB, most']),
      atMost(1.5, 'a hundred times the rooms: frame time', overHundredth('median ms')),
      atMost(1.5, 'a hundred times the rooms: resident memory', overHundredth('resident MiB')),
    ],
  };
}

async function measureBake(level: BenchLevel): Promise<Record<string, number>> {
  const { seconds, cpuSeconds, peakBytes } = await level.bake();
  return {
    ...(await level.with(async (opened) => ({ rooms: await countRooms(opened), leaves: opened.leafCount }))),
    seconds,
    'CPU seconds': cpuSeconds,
    'peak MiB': peakBytes / MIB,
    'pack MiB': (await stat(level.pack)).size / MIB,
  };
}

interface Visit extends Walked {
  firstBytes: number;
  bytes: number;
  workerBytes: number;
}

/** The visits to each level. The levels take turns, so that whatever else the machine does falls on all alike. */
async function visitInTurn(run: Run, levels: BenchLevel[]): Promise<Visit[][]> {
  const paths = await repeat(levels.length, (at) =>
    levels[at].with((level) => sprints(level, VISITS, FRAMES, run.settings.seed)),
  );
  const rounds = await repeat(VISITS, (round) =>
    repeat(levels.length, (at) => visit(run, levels[at], paths[at][round])),
  );
  return levels.map((_, at) => rounds.map((round) => round[at]));
}

async function visit(run: Run, level: BenchLevel, poses: Pose[]): Promise<Visit> {
  const browser = await run.browser();
  return browser.withPage(async (call) => {
    const sentBefore = browser.sent.bytes;
    await call('arrive', { pack: browser.urlOf(level.pack), pose: poses[0] });
    const firstBytes = browser.sent.bytes - sentBefore;
    const walked = await call('walk', { poses, resolution: run.settings.resolution });
    return { ...walked, firstBytes, ...(await call('memory')) };
  });
}

function summarise(visits: Visit[]): Record<string, number> {
  const frames = visits.flatMap((one) => one.frames);
  return {
    'first frame KiB, mean': mean(visits.map(({ firstBytes }) => firstBytes)) / 1024,
    'first frame KiB, most': Math.max(...visits.map(({ firstBytes }) => firstBytes)) / 1024,
    triangles: mean(frames.map((frame) => frame.triangles)),
    'median ms': median(frames.map((frame) => frame.frameMs)),
    'resident MiB': mean(visits.map(({ bytes }) => bytes)) / MIB,
    'of that, workers': mean(visits.map(({ workerBytes }) => workerBytes)) / MIB,
    'of that, meshes': mean(visits.map(({ residentBytes }) => residentBytes)) / MIB,
  };
}

/** The whole `voxleaf bake` process, reading and writing included. */
export async function threads(run: Run): Promise<Findings> {
  const rows = [];
  for (const level of run.levels('rooms-1024')) {
    const bake = ['bake', '-o', join(level.folder, 'threads.voxleaf'), '--threads'];
    const input = await level.input();
    const [one, two] = await repeat(2, (at) => runCli(...bake, String(at + 1), '--', input));
    rows.push({
      level: level.name,
      '1 thread s': one.seconds,
      '2 threads s': two.seconds,
      times: one.seconds / two.seconds,
    });
  }
  return {
    tables: [{ title: 'Bake threads', rows }],
    targets: run.hasInputs ? [] : rows.map((row) => atLeast(1.7, `${row.level}: two threads over one`, row.times)),
  };
}
