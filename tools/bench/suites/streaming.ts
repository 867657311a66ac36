import type { BenchBrowser } from '../browser.js';
import { sprints } from '../paths.js';
import { FRAME_MS, type Pose } from '../pose.js';
import { type SuiteResult, headline } from '../report.js';
import type { Run } from '../run.js';
import { median, percentile, repeat, sum } from '../statistics.js';
import { TRACE_CATEGORIES, type FrameCost, type TraceEvent, frameCosts } from '../trace.js';

const SPRINTS = 2;

/** The first six seconds are also reported apart: the code is still cold, and the browser does a full collection. */
const FIRST_FRAMES = 360;

const streamingMs = (costs: FrameCost[]): number[] => costs.map(({ all, culling }) => all - culling);

/** Sprints through each level at 60 frames a second, over HTTP. Nothing is rendered, so no frame waits for a GPU. */
export async function streaming(run: Run): Promise<SuiteResult> {
  const browser = await run.browser();
  const frames = Math.round((1000 * run.settings.sprint) / FRAME_MS);
  const rows = [];
  for (const level of run.levels('manor', 'rooms', 'caves', 'woodland-mansion', 'nether-caves')) {
    const paths = await level.use((opened) => sprints(opened, SPRINTS, frames, run.settings.seed));
    const walks = await repeat(SPRINTS, (at) => traceWalk(browser, browser.urlOf(level.pack), paths[at]));
    const costs = walks.flatMap((walk) => walk.costs);
    const ms = streamingMs(costs);
    rows.push({
      level: level.name,
      frames: ms.length,
      'leaves loaded': sum(walks.map((walk) => walk.leavesLoaded)),
      'frames with holes': sum(walks.map((walk) => walk.framesWithHoles)),
      'median ms': median(ms),
      'p99 ms': percentile(ms, 0.99),
      'worst ms': Math.max(...ms),
      'p99, first 6 s': percentile(streamingMs(walks.flatMap((walk) => walk.costs.slice(0, FIRST_FRAMES))), 0.99),
      'p99 with culling': percentile(
        costs.map(({ all }) => all),
        0.99,
      ),
    });
  }
  return {
    tables: [{ title: 'Streaming: CPU time of the main thread in each frame of a sprint', rows }],
    headlines: [headline('streaming ms in 99% of sprint frames', rows, 'p99 ms')],
  };
}

function traceWalk(
  browser: BenchBrowser,
  pack: string,
  poses: Pose[],
): Promise<{ costs: FrameCost[]; leavesLoaded: number; framesWithHoles: number }> {
  return browser.withPage(async (call, page) => {
    await call('openWorld', { pack, pose: poses[0] });
    await browser.chromium.startTracing(page, { categories: TRACE_CATEGORIES });
    const walked = await call('walk', { poses });
    const trace = JSON.parse(String(await browser.chromium.stopTracing())) as { traceEvents: TraceEvent[] };
    return { ...walked, costs: frameCosts(trace.traceEvents) };
  });
}
