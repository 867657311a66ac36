import type { BenchBrowser } from '../browser.js';
import { sprints } from '../paths.js';
import type { Pose } from '../pose.js';
import { type Findings, atMost } from '../report.js';
import type { Run } from '../run.js';
import { median, percentile, repeat, sum } from '../statistics.js';
import { TRACE_CATEGORIES, type TraceEvent, mainThreadMs } from '../trace.js';

const SPRINTS = 2;
const FRAMES = 360;

/** Sprints through each level at 60 frames a second, over HTTP. Nothing is rendered, so no frame waits for a GPU. */
export async function streaming(run: Run): Promise<Findings> {
  const browser = await run.browser();
  const rows = [];
  for (const level of run.levels('manor', 'rooms', 'caves', 'woodland-mansion')) {
    const paths = await level.with((opened) => sprints(opened, SPRINTS, FRAMES, run.settings.seed));
    const walks = await repeat(SPRINTS, (at) => traceWalk(browser, browser.urlOf(level.pack), paths[at]));
    const ms = walks.flatMap((walk) => walk.ms);
    rows.push({
      level: level.name,
      frames: ms.length,
      'leaves loaded': sum(walks.map((walk) => walk.leavesLoaded)),
      'frames with holes': sum(walks.map((walk) => walk.framesWithHoles)),
      'median ms': median(ms),
      'p99 ms': percentile(ms, 0.99),
      'worst ms': Math.max(...ms),
    });
  }
  return {
    tables: [{ title: 'Streaming: CPU time of the main thread in each frame of a sprint, culling included', rows }],
    targets: rows.map((row) => atMost(2, `${row.level}: main-thread ms in 99% of sprint frames`, row['p99 ms'])),
  };
}

function traceWalk(
  browser: BenchBrowser,
  pack: string,
  poses: Pose[],
): Promise<{ ms: number[]; leavesLoaded: number; framesWithHoles: number }> {
  return browser.withPage(async (call, page) => {
    await call('arrive', { pack, pose: poses[0] });
    await browser.chromium.startTracing(page, { categories: TRACE_CATEGORIES });
    const walked = await call('walk', { poses });
    const trace = JSON.parse(String(await browser.chromium.stopTracing())) as { traceEvents: TraceEvent[] };
    return { ...walked, ms: mainThreadMs(trace.traceEvents) };
  });
}
