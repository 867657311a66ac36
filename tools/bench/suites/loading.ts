import { setTimeout } from 'node:timers/promises';
import { VoxelWorld, tourPath } from 'voxleaf/three';
import type { BenchLevel } from '../levels.js';
import { cameraFor, setPose } from '../pose.js';
import { type SuiteResult, type TableRow, headline } from '../report.js';
import type { Run } from '../run.js';
import { median } from '../statistics.js';

const SLOW_LINK = { bitsPerSecond: 1e6, latency: 100 };

/** The viewer plays a tour at this many body heights a second. */
const TOUR_SPEED = 1.6;
const STEP_MS = 250;

/** Measures what the first frame waits for on a slow link, and how much of a level stays resident along its tour. */
export async function loading(run: Run): Promise<SuiteResult> {
  const browser = await run.browser();
  const [rows, tours]: TableRow[][] = [[], []];
  for (const level of run.levels('manor', 'rooms', 'caves', 'woodland-mansion', 'terrain')) {
    await level.bake();
    const before = browser.sent.bytes;
    const row = await browser.withPage(async (call) => {
      const { seconds, resident, total } = await call('firstFrame', browser.urlOf(level.pack));
      return { seconds, KiB: (browser.sent.bytes - before) / 1024, 'leaves resident': resident, leaves: total };
    }, SLOW_LINK);
    rows.push({ level: level.name, ...row });
    tours.push(...(await residentOnTour(level)));
  }
  return {
    tables: [
      { title: 'The first frame at 1 Mbit/s and 100 ms, from a host that compresses nothing', rows },
      { title: 'Leaves resident at the stops of the tour, with doors shut', rows: tours },
    ],
    headlines: [headline('seconds to the first frame at 1 Mbit/s', rows, 'seconds')],
  };
}

/** The clock stands still while leaves load, so that as many are resident as the fastest machine would have. */
async function residentOnTour({ name, pack }: BenchLevel): Promise<TableRow[]> {
  let time = 0;
  const world = await VoxelWorld.load(pack, { edits: false, now: () => time, loadsPerFrame: 1e6 });
  const { tour, start } = world.level.content;
  const camera = cameraFor(world.level);
  const counts: number[] = [];
  for (let stop = 1; stop < tour.length; stop++) {
    const leg = tourPath(tour.slice(stop - 1, stop + 1), TOUR_SPEED * start.height);
    for (let ms = 0; ms < 1000 * leg.duration; ms += STEP_MS) {
      time += Math.min(STEP_MS, 1000 * leg.duration - ms);
      setPose(camera, leg.at((ms + STEP_MS) / 1000));
      do {
        world.update(camera);
        await setTimeout(1);
      } while (world.stats.loading > 0);
    }
    counts.push(world.stats.resident);
  }
  const leaves = world.level.leafCount;
  await world.dispose();
  if (counts.length === 0) return [];
  return [{ level: name, leaves, median: median(counts), fewest: Math.min(...counts), most: Math.max(...counts) }];
}
