import { countRooms } from '../count-rooms.js';
import type { BenchLevel } from '../levels.js';
import type { WalkResult } from '../page/walk.js';
import { sprints } from '../paths.js';
import type { Pose } from '../pose.js';
import type { SuiteResult } from '../report.js';
import type { Run } from '../run.js';
import { MIB, mean, median, repeat } from '../statistics.js';
import { measureBake } from './bakes.js';

const VISITS = 12;
const FRAMES = 45;

/** Bakes and visits three buildings of one height, each with ten times the rooms of the one before. */
export async function scale(run: Run): Promise<SuiteResult> {
  await run.browser();
  const levels = run.standard('rooms-102', 'rooms-324', 'rooms-1024');
  const bakes = await repeat(levels.length, async (at) => ({
    rooms: await levels[at].use(countRooms),
    ...(await measureBake(levels[at])),
  }));
  const visits = (await visitInTurn(run, levels)).map(summarise);
  const named = (row: object, at: number): Record<string, string | number> => ({ level: levels[at].name, ...row });
  return {
    tables: [
      { title: 'Scale: the bake', rows: bakes.map(named) },
      { title: `Scale: ${VISITS} short sprints from seeded places, in the browser`, rows: visits.map(named) },
    ],
  };
}

interface Visit extends WalkResult {
  firstBytes: number;
  bytes: number;
  workerBytes: number;
}

/** Returns the visits to each level. The levels take turns, so that other load on the machine affects all equally. */
async function visitInTurn(run: Run, levels: BenchLevel[]): Promise<Visit[][]> {
  const paths = await repeat(levels.length, (at) =>
    levels[at].use((level) => sprints(level, VISITS, FRAMES, run.settings.seed)),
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
    await call('openWorld', { pack: browser.urlOf(level.pack), pose: poses[0] });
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
